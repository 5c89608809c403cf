"""`factkeep serve`."""

import os
import signal
import sys
from pathlib import Path

import click

from factkeep import data_folder
from factkeep.errors import FactkeepError

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=data_folder.DEFAULT_PORT, show_default=True)
@click.option("--data", type=_FOLDER, default=data_folder.default, help="Where everything is kept.")
@click.option("--files", type=_FOLDER, help="The folder that paths in the first project's requests are relative to.")
def serve(port: int, data: Path, files: Path | None) -> None:
    """Run Factkeep on this machine, with its own Postgres."""
    os.environ.setdefault("POWERTOOLS_LOG_LEVEL", "WARNING")
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")
    from factkeep.local import server  # after those settings, and only for this command: it is slow to import

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))  # unwinds `started`, which stops Postgres
    try:
        with server.started(data, port, files) as local:
            click.echo(f"Factkeep is serving on {local.url} (Ctrl-C stops it)")
            click.echo(f"  console    {local.url}/console")
            click.echo(f"  API docs   {local.url}/docs")
            click.echo(f"  admin key  {local.data / data_folder.ADMIN_KEY_FILE}")
            local.run()
    except (FactkeepError, OSError) as error:
        raise click.ClickException(str(error)) from None
