"""The commands about a server as a whole: `status`, `console` and `openapi`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import click

from factkeep.cli import command, output, upkeep

if TYPE_CHECKING:
    from factkeep.client import Client


@click.command()
@command.json_option
@command.in_store
def status(client: "Client", as_json: bool) -> None:
    """Check the server and the key, and describe the store."""
    from factkeep.client import ForbiddenError

    health = client.health()
    if health.embedding is None:
        command.fail(f"{client.url} is up, but there is no API key for it", "Set FACTKEEP_API_KEY.")
    report: dict[str, Any] = {"url": client.url, "health": health, "store": None, "index": None}
    values = {
        "server": f"{client.url} ({health.status})",
        "embedder": f"{health.embedding.model}, {health.embedding.dim} dimensions",
        "project": health.project_id,
    }
    try:
        store, index = client.stores.get(), client.index.status()
    except ForbiddenError:
        values["store"] = "this key may not read its settings"
    else:
        report |= {"store": store, "index": index}
        values |= {
            "project": store.project_id,
            "store": f"{store.name} ({store.id})",
            "rule": store.write_rule,
            "memories": f"{index.db_count:,}",
            "index": upkeep.describe_index(index),
        }
    return output.as_json(report) if as_json else output.fields(values)


@click.command()
@click.option("--ttl", type=click.IntRange(1), default=3600, show_default=True, metavar="SECONDS", help="Of the link.")
@click.option("--no-open", is_flag=True, help="Only print the link.")
@command.in_store
def console(client: "Client", ttl: int, no_open: bool) -> None:
    """Open the web console, signed in.

    The link holds a short-lived token with your key's rights, so keep it to yourself.
    """
    fragment = {"token": client.keys.token(ttl_seconds=ttl).token}
    options = click.get_current_context().params
    if options["store"] or options["project"]:
        fragment["store"] = client.stores.get().id
    link = f"{client.url}/console#{urlencode(fragment)}"
    output.say(link)
    if sys.stdout.isatty() and not no_open:
        import webbrowser

        webbrowser.open(link)


@click.command()
@click.option("--output", "-o", "path", type=click.Path(dir_okay=False, path_type=Path), help="Else standard output.")
@click.option("--format", "form", type=click.Choice(["json", "yaml"]), help="JSON, unless the file's name says YAML.")
@command.offline
def openapi(path: Path | None, form: str | None) -> None:
    """Write the OpenAPI document. Needs no server."""
    import yaml

    from factkeep.local import template

    text = (template.ROOT / "functions" / "docs" / "openapi.json").read_text(encoding="utf-8")
    if form == "yaml" or (form is None and path is not None and path.suffix.lower() in (".yaml", ".yml")):
        text = yaml.safe_dump(json.loads(text), sort_keys=False, allow_unicode=True)
    if path is None or str(path) == "-":
        output.document(text)
    else:
        path.write_text(text, encoding="utf-8")
        output.note(f"Wrote {path}.")
