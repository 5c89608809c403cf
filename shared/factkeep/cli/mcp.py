"""`factkeep mcp`."""

import signal
import sys
from typing import TYPE_CHECKING

import click

from factkeep.cli import command, output

if TYPE_CHECKING:
    from factkeep.client import Client


@click.command()
@command.in_store
def mcp(client: "Client") -> None:
    """Serve a store's memory to an MCP host, over stdio."""
    from factkeep.mcp import server  # the SDK takes a second to import

    # A thread waits on standard input, and would keep a process that merely unwinds from ending.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)
    if sys.stdin.isatty():
        output.note(f"Serving {client.url} over MCP on standard input. An MCP host runs this command; Ctrl-C ends it.")
    server.build(client).run()
