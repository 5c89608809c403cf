"""Claiming a data folder, and the secrets kept in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from factkeep import data_folder, logs
from factkeep.errors import SetupError
from factkeep.files import areas


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other servers out of it. A killed server's claim ends with it."""
    for missing in reversed([step for step in [folder, *folder.parents] if not step.exists()]):
        missing.mkdir()
        # Under root, Postgres's own user must be able to pass through.
        missing.chmod(0o711 if os.geteuid() == 0 else 0o700)
    for area in (areas.PROJECTS, areas.EXPORTS, areas.INBOX, areas.JOBS):
        (folder / area).mkdir(mode=0o700, exist_ok=True)
    lock = filelock.FileLock(folder / "server.lock", blocking=False, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise SetupError(f"Another Factkeep server is using {folder}. Stop it, or choose another --data.") from None
    try:
        yield
    finally:
        lock.release()


def secret(path: Path, make: Callable[[], str]) -> str:
    """The secret in the file, which is made first if it is missing. Deleting the file therefore rotates it."""
    if not path.exists():
        fresh = path.with_suffix(".new")
        fresh.touch(mode=0o600)
        fresh.write_text(make() + "\n")
        fresh.rename(path)
    if text := path.read_text().strip():
        return text
    raise SetupError(f"{path} is empty. Delete it, and a new one is made.")


@contextmanager
def announced(folder: Path, port: int) -> Iterator[None]:
    """Let this user's clients find the server's key from its port alone."""
    link = data_folder.server_link(port)
    try:
        link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
    except OSError as error:
        # A service account may have no home. The server works all the same; its clients need FACTKEEP_API_KEY.
        logs.logger.warning("server.not_announced", extra={"path": str(link), "cause": error.strerror})
        yield
        return
    try:
        yield
    finally:
        link.unlink(missing_ok=True)
