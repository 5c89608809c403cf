"""Where a local server keeps its things, for the server and for the clients that look for its key."""

import os
from pathlib import Path

DEFAULT_PORT = 8711
ADMIN_KEY_FILE = "admin.key"


def default() -> Path:
    if chosen := os.environ.get("FACTKEEP_DATA_DIR"):
        return Path(chosen)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return Path("/var/lib/factkeep")  # Postgres runs as another user, who cannot enter root's home
    return _user_folder("XDG_DATA_HOME", ".local/share")


def server_link(port: int) -> Path:
    """While a server of this user listens on `port`, this links to its data folder."""
    return _user_folder("XDG_STATE_HOME", ".local/state") / f"server-{port}"


def _user_folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual) / "factkeep"
