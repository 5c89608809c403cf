"""`factkeep index` and `factkeep jobs`."""

from typing import TYPE_CHECKING

import click

from factkeep.cli import command, output, views

if TYPE_CHECKING:
    from factkeep.client import Client, IndexStatus, Job


@click.group()
def index() -> None:
    """Check, rebuild or clear a store's vector index."""


@index.command()
@command.json_option
@command.in_store
def status(client: "Client", as_json: bool) -> None:
    """Show whether the store has an index."""
    _show_index(client.index.status(), as_json)


@index.command()
@command.json_option
@command.in_store
def rebuild(client: "Client", as_json: bool) -> None:
    """Build the index afresh, while reads and writes go on."""
    with output.progress("Building") as report:
        built = client.index.rebuild(on_progress=report)
    _show_index(built, as_json)


@index.command()
@command.json_option
@command.in_store
def clear(client: "Client", as_json: bool) -> None:
    """Drop the index until the next rebuild. No memory is lost."""
    client.index.clear()
    output.done("cleared", "the vector index", as_json=as_json)


@index.command()
@command.json_option
@command.connected
def reembed(client: "Client", as_json: bool) -> None:
    """Renew all stores' vectors after a change of embedder."""
    with output.progress("Re-embedding") as report:
        texts = client.index.reembed(on_progress=report)
    return (
        output.as_json({"reembedded": texts}) if as_json else output.say(f"Re-embedded {output.count(texts, 'text')}.")
    )


def describe_index(status: "IndexStatus") -> str:
    if status.backend == "none":
        return "switched off; search scans the vectors"
    if status.stale:
        return "none; search scans the vectors"
    return f"built {output.when(status.rebuilt_at)}, holds {status.indexed_count:,}"


def _show_index(status: "IndexStatus", as_json: bool) -> None:
    if as_json:
        return output.as_json(status)
    return output.fields({"memories": f"{status.db_count:,}", "index": describe_index(status)})


@click.group()
def jobs() -> None:
    """List, follow and resume background work."""


@jobs.command("list")
@click.option("--state", type=click.Choice(["queued", "running", "succeeded", "failed"]))
@command.limit_option(20)
@command.json_option
@command.connected
def list_jobs(client: "Client", state: str | None, limit: int, as_json: bool) -> None:
    """List the project's jobs, newest first."""
    found, more = views.first(client.jobs.list(state=state), limit)
    if as_json:
        output.as_json(found)
    else:
        rows = [[output.dim(job.id), output.when(job.created_at), output.state(job.state), _work(job)] for job in found]
        output.table(["id", "started", "state", "work"], rows, empty="There are no such jobs.")
    views.note_more(limit, more)


@jobs.command()
@click.argument("job_id", metavar="ID")
@command.json_option
@command.connected
def wait(client: "Client", job_id: str, as_json: bool) -> None:
    """Follow a job to its end. Fails if the job does."""
    _follow(client, job_id, as_json)


@jobs.command()
@click.argument("job_id", metavar="ID")
@command.json_option
@command.connected
def resume(client: "Client", job_id: str, as_json: bool) -> None:
    """Start a failed job again from its checkpoint, and follow it."""
    _follow(client, client.jobs.resume(job_id).id, as_json)


def _follow(client: "Client", job_id: str, as_json: bool) -> None:
    with output.progress("Waiting") as report:
        job = client.jobs.wait(job_id, on_progress=report)
    if as_json:
        return output.as_json(job)
    output.say(output.state(job.state), job.id, job.kind)
    return output.fields({name: str(value) for name, value in (job.result or {}).items() if value}, indent=2)


def _work(job: "Job") -> output.Cell:
    if job.error:
        return output.stacked(job.kind, output.dim(job.error.message))
    step = job.progress
    if step is None or job.state == "succeeded":
        return job.kind
    total = "" if step.total is None else f" of {step.total:,}"
    return f"{job.kind}: {step.phase}, {step.done:,}{total} {step.unit}"
