"""`factkeep demo`. Every outcome that it shows is a real server's answer."""

import os
import re
import secrets
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from factkeep import data_folder
from factkeep.cli import command, output, views

if TYPE_CHECKING:
    from factkeep.client import Client

_WRITES = (
    ("An agent learns a fact.", "Maya's flight to Lisbon leaves at 9:40 am."),
    ("It hears it again, in other words.", "Maya’s Lisbon flight leaves at 9:40 AM"),
    ("A look-alike, about someone else.", "Noor's flight to Lisbon leaves at 9:40 am."),
    ("The fact changes by one digit.", "Maya's flight to Lisbon leaves at 6:40 am."),
)
_QUESTION = "When does Maya take off?"
_PAUSE_SECONDS = 0.8


@click.command()
@click.option("--keep", is_flag=True, help="Leave the scratch store on the server, to look at in the console.")
@command.connected
def demo(client: "Client", keep: bool) -> None:
    """Watch a fact be learnt, repeated, corrected and found.

    It plays in a scratch store, which it then deletes. If no local server is running, it starts one for itself.
    """
    with ExitStack() as stack:
        has_server = keep or _answers(client)
        if not has_server:
            client = stack.enter_context(_temporary_server())
        store = client.stores.create(f"demo-{secrets.token_hex(3)}")
        if has_server and not keep:
            stack.callback(client.stores.delete, store.id)
        _play(client.in_store(store.id))
    output.say()
    if keep:
        output.say(f"The store is kept. Look at it with `factkeep console --store {store.name}`.")
    else:
        start = "" if has_server else "`factkeep serve`, then "
        output.say(f'The scratch store is gone. Your turn: {start}`factkeep add "a fact"`.')


def _play(client: "Client") -> None:
    for caption, fact in _WRITES:
        _step(caption, "add", fact)
        written = client.add(fact)
        views.written(client, written, indent=2)
    _step("Search finds what holds now.", "search", _QUESTION)
    views.hits(client.search(_QUESTION), indent=2)
    _step("Nothing was lost: every claim is on record, with its reason.", "history", written.id)
    views.ledger(client.history(written.id), indent=2)


def _step(caption: str, verb: str, argument: str) -> None:
    if sys.stdout.isatty():
        time.sleep(_PAUSE_SECONDS)
    output.say()
    output.say(output.styled(caption, "bold"))
    typed = argument if shlex.quote(argument) == argument else f'"{argument}"'
    output.say(output.dim("$"), output.styled(f"factkeep {verb} {typed}", "blue"))


def _answers(client: "Client") -> bool:
    """A server elsewhere that does not answer is an error: its user did not ask for a local one."""
    from factkeep.client import UnreachableError, address

    try:
        client.health()
    except UnreachableError:
        if not address.Address(client.url, None).is_local:
            raise
        return False
    return True


@contextmanager
def _temporary_server() -> Iterator["Client"]:
    from factkeep.client import Client

    output.note(output.dim("No server is running, so the demo starts its own. The first time, it downloads a model."))
    with tempfile.TemporaryDirectory(prefix="factkeep-demo-") as folder:
        Path(folder).chmod(0o711)  # under root, Postgres runs as another user
        data = Path(folder) / "data"
        # The user's own database, bucket and embedder are none of the demo's business.
        kept = {k: v for k, v in os.environ.items() if not k.startswith("FACTKEEP_") or k == "FACTKEEP_MODEL_DIR"}
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "factkeep.cli", "serve", "--port", "0", "--data", data],
            env=kept | {"XDG_STATE_HOME": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl-C is ours, and the server gets one signal to stop, not two
        ) as server:
            try:
                assert server.stdout is not None
                url = re.search(r"http://\S+", server.stdout.readline())
                if url is None:
                    command.fail("the demo's server did not start")
                with Client(url[0], (data / data_folder.ADMIN_KEY_FILE).read_text()) as client:
                    yield client
            finally:
                server.terminate()
                server.wait()
