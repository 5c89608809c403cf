"""`factkeep keys` and `factkeep projects`."""

import json
from typing import TYPE_CHECKING, BinaryIO

import click
from rich import filesize

from factkeep.cli import command, output

if TYPE_CHECKING:
    from factkeep.client import Client


@click.group()
def keys() -> None:
    """List, create and revoke API keys."""


@keys.command("list")
@command.json_option
@command.connected
def list_keys(client: "Client", as_json: bool) -> None:
    """List the project's keys."""
    found = list(client.keys.list())
    if as_json:
        return output.as_json(found)
    rows: list[output.Row] = [
        [output.dim(key.id), f"{key.key_prefix}…", "policy" if key.policy else "all", key.name] for key in found
    ]
    return output.table(["id", "key", "rights", "name"], rows, empty="The project has no keys.")


@keys.command("create")
@click.argument("name")
@click.option("--policy", type=click.File("rb"), help="A policy document in JSON, or -. Without one, no limits.")
@click.option("--store", "default_store", metavar="NAME|ID", help="The key's default store. It does not confine it.")
@command.quiet_option("the key")
@command.json_option
@command.connected
def create_key(
    client: "Client", name: str, policy: BinaryIO | None, default_store: str | None, quiet: bool, as_json: bool
) -> None:
    """Create a key of the project. It is shown once."""
    document = None
    if policy:
        try:
            document = json.load(policy)
        except (ValueError, RecursionError) as error:
            command.fail(f"the policy is not JSON: {error}")
        if not isinstance(document, dict):
            command.fail("the policy must be a JSON object")
    key = client.keys.create(name, policy=document, default_store=default_store)
    if as_json:
        return output.as_json(key)
    if quiet:
        return output.say(key.key)
    output.say(output.state("created"), key.id, key.name)
    output.say(key.key)
    return output.note(output.dim("Keep it now: it is not shown again."))


@keys.command()
@click.argument("key_id", metavar="ID")
@command.json_option
@command.connected
def revoke(client: "Client", key_id: str, as_json: bool) -> None:
    """Revoke a key and its tokens, at once."""
    if key_id.startswith("sk_"):
        raise click.UsageError("That is the key itself. Give its id, which `factkeep keys list` shows.")
    client.keys.revoke(key_id)
    output.done("revoked", key_id, as_json=as_json)


@click.group()
def projects() -> None:
    """List, create and delete projects, with the admin key."""


@projects.command("list")
@command.json_option
@command.connected
def list_projects(client: "Client", as_json: bool) -> None:
    """List the projects, with their use of storage."""
    found = list(client.projects.list())
    if as_json:
        return output.as_json(found)
    rows: list[output.Row] = [
        [
            output.dim(project.id),
            filesize.decimal(project.storage_bytes_used),
            filesize.decimal(project.storage_bytes_limit) if project.storage_bytes_limit else "",
            project.name,
        ]
        for project in found
    ]
    return output.table(["id", "used", "limit", "name"], rows, empty="This key may list no project.")


@projects.command("create")
@click.argument("name")
@click.option("--storage-limit", type=click.IntRange(1), metavar="BYTES")
@command.quiet_option("the project's id")
@command.json_option
@command.connected
def create_project(client: "Client", name: str, storage_limit: int | None, quiet: bool, as_json: bool) -> None:
    """Create a project: a tenant with its own stores, keys and files."""
    project = client.projects.create(name, storage_bytes_limit=storage_limit)
    if as_json:
        return output.as_json(project)
    return output.say(project.id) if quiet else output.say(output.state("created"), project.id, project.name)


@projects.command("delete")
@click.argument("project_id", metavar="ID")
@command.yes_option
@command.json_option
@command.connected
def delete_project(client: "Client", project_id: str, yes: bool, as_json: bool) -> None:
    """Erase a project with its stores, keys and files."""
    if not yes:
        command.confirm(f'Erase the project "{client.projects.get(project_id).name}" and all in it, for good?')
    with output.progress("Erasing"):
        client.projects.delete(project_id, force=True)
    output.done("deleted", project_id, as_json=as_json)
