"""The command group."""

import click

from factkeep.cli import serve


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="factkeep")
def main() -> None:
    """Long-term memory for AI agents."""


main.add_command(serve.serve)
