"""`factkeep handoff`. All but `hydrate` run without a server; each imports the slow `handoff.local` for itself."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from factkeep.cli import command, output

if TYPE_CHECKING:
    from factkeep.client import Client

_package = click.argument("package", type=click.Path())


@click.group()
def handoff() -> None:
    """Carry a coding agent's session over to another agent."""


@handoff.command()
@click.argument("source", type=click.Path())
@click.argument("target", metavar="OUTPUT", type=click.Path())
@click.option("--consent", help="Your consent to capturing the session, in any words. Required.")
@click.option("--mode", type=click.Choice(["resume", "archive"]), default="resume", show_default=True)
@click.option("--session", metavar="ID", help="Which session, if SOURCE is a folder of logs.")
@command.json_option
@command.offline
def prepare(source: str, target: str, as_json: bool, **options: Any) -> None:
    """Make a package of a session, with secrets redacted.

    SOURCE is a Codex CLI log, a Claude Code log, a folder of such logs, or a codex-export-v1 folder.
    Nothing leaves this machine.
    """
    from factkeep.handoff import local

    if options["consent"] is None:
        raise click.UsageError('Nothing is read without your consent. Pass --consent "I agree to capture it".')
    with output.progress("Preparing"):
        result = local.prepare(source, target, **options)
    if as_json:
        return output.as_json(result)
    output.say(output.styled("prepared", "bold green"), result["path"])
    coverage = result["coverage"]
    counts = {name: _total(coverage, name) for name in ("omitted", "redacted")}
    return output.fields({"mode": result["mode"], "holds": _contents(result), **counts}, indent=2)


@handoff.command()
@_package
@command.json_option
@command.offline
def verify(package: str, as_json: bool) -> None:
    """Check that a package is whole and unchanged."""
    from factkeep.handoff import errors, local

    try:
        result = local.verify(package)
    except errors.InvalidPackageError as error:
        if as_json:
            output.as_json({"valid": False, "failure": error.failure})
        raise
    if as_json:
        return output.as_json(result)
    return output.say(output.state("valid"), f"{result['mode']} package with {_contents(result)}")


@handoff.command()
@_package
@command.json_option
@command.offline
def inspect(package: str, as_json: bool) -> None:
    """Show what a package holds, and what was left out."""
    from factkeep.handoff import local

    report = local.inspect(package)
    if as_json:
        output.as_json(report)
    elif report["valid"]:
        _describe(report)
    else:
        output.say(output.styled("invalid", "bold red"), report["path"])
        output.fields(report["failure"], indent=2)
    if not report["valid"]:
        sys.exit(command.FAILED)


@handoff.command()
@_package
@command.offline
def brief(package: str) -> None:
    """Print a package's brief, to start the next agent with."""
    from factkeep.handoff import local

    text = local.brief(package)
    if text is None:
        command.fail("the package has no brief")
    output.document(text)


@handoff.command()
@_package
@command.json_option
@command.in_store
def hydrate(client: "Client", package: str, as_json: bool) -> None:
    """Load a package's memories and its brief into a store."""
    with output.progress("Hydrating") as report:
        result = client.hydrate_handoff(package, on_progress=report)
    if as_json:
        output.as_json(result)
    elif result.already_applied:
        output.say("The store has this package already. Nothing was changed.")
    else:
        skipped = f"; skipped {result.skipped:,} already there or outdated" if result.skipped else ""
        output.say(f"Loaded {output.count(result.loaded, 'memory', 'memories')} from {package}{skipped}.")
        output.fields({"the brief's identifier": result.brief}, indent=2)
    if result.invalid:
        output.warn(f"{output.count(result.invalid, 'record')} could not be loaded.")
        sys.exit(command.PARTLY_DONE)


def _describe(report: dict[str, Any]) -> None:
    source, coverage = report["source"], report["coverage"]
    output.say(output.state("valid"), report["path"])
    values = {
        "package": report["package_id"],
        "mode": report["mode"],
        "from": f"{source['adapter']}, session {source['session_id']}",
        "created": str(report["created_at"] or ""),
        "holds": _contents(report["counts"]),
        "entries": ", ".join(f"{number:,} {kind}" for kind, number in report["entries_by_kind"].items()),
        **{name: _by_reason(coverage, name) for name in ("omitted", "redacted")},
    }
    output.fields(values, indent=2)


def _by_reason(coverage: dict[str, Any], name: str) -> output.Cell:
    """Verifying leaves the records' shape open, so another tool's may lack any field."""
    reasons: Counter[str] = Counter()
    for record in coverage[name] or []:
        match record:
            case {"reason": str(reason), "count": int(number)}:
                reasons[reason] += number
            case {"reason": str(reason)}:
                reasons[reason] += 1
    lines = [output.dim(f"{number:,} × {reason}") for reason, number in reasons.most_common()]
    return output.stacked(_total(coverage, name), *lines)


def _total(coverage: dict[str, Any], name: str) -> str:
    """In a very long session's package one record may stand for many, and the total is given apart."""
    return str(coverage.get(f"{name}_total") or coverage[f"{name}_count"] or 0)


def _contents(counts: dict[str, Any]) -> str:
    entries = output.count(counts["entries"], "entry", "entries")
    return f"{entries} and {output.count(counts['memories'], 'memory', 'memories')}"
