"""The system user that Postgres runs as: ourselves, or `nobody` in place of root, whom Postgres refuses."""

import os
import pwd
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factkeep.errors import SetupError


@dataclass(frozen=True)
class Account:
    stand_in: pwd.struct_passwd | None

    def process_options(self) -> dict[str, Any]:
        if self.stand_in is None:
            return {}
        return {"user": self.stand_in.pw_uid, "group": self.stand_in.pw_gid, "extra_groups": []}

    def give(self, path: Path) -> None:
        """Hand over a folder that we have just made."""
        if self.stand_in is not None:
            os.chown(path, self.stand_in.pw_uid, self.stand_in.pw_gid)

    def obstacle(self, folder: Path) -> Path | None:
        """The outermost existing folder on the way that this user may not enter."""
        if self.stand_in is None:
            return None
        for step in filter(Path.exists, reversed([folder, *folder.parents])):
            status = step.stat()
            if status.st_uid == self.stand_in.pw_uid:
                permission = stat.S_IXUSR
            else:
                permission = stat.S_IXGRP if status.st_gid == self.stand_in.pw_gid else stat.S_IXOTH
            if not status.st_mode & permission:
                return step
        return None

    def require_reach(self, folder: Path) -> None:
        if obstacle := self.obstacle(folder):
            raise SetupError(
                f"Postgres cannot run as root, and the user nobody cannot reach {folder}: {obstacle} is closed to"
                " other users. Choose another folder, or run Factkeep as an ordinary user."
            )


def postgres_account() -> Account:
    return Account(pwd.getpwnam("nobody") if os.geteuid() == 0 else None)
