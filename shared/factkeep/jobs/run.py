"""What the function of a job is given: its arguments, its checkpoint and the ways to record progress."""

from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Json

from factkeep import database, deadline
from factkeep.database import Query, Transaction
from factkeep.jobs.models import Progress

SQL = database.load_queries(__file__)

# Room for the longest step between two checkpoints.
STEP_SECONDS = 120.0


class PausedError(Exception):
    """The job goes on from its checkpoint in a fresh invocation."""


class OvertakenError(Exception):
    """Another worker has taken the job over, so this one may write no more."""


@dataclass
class Run:
    id: str
    round: int
    project_id: str
    store_id: str | None
    arguments: dict[str, Any]
    checkpoint: dict[str, Any] | None

    def save(
        self,
        tx: Transaction,
        checkpoint: dict[str, Any],
        progress: Progress | None = None,
        result: dict[str, Any] | None = None,
    ) -> None:
        """Record a checkpoint in the transaction that did the work, so that both commit or neither."""
        self._update(
            tx,
            SQL["save"],
            checkpoint=Json(checkpoint),
            progress=Json(progress.model_dump()) if progress else None,
            result=None if result is None else Json(result),
        )
        self.checkpoint = checkpoint

    def report(self, progress: Progress) -> None:
        """Show progress that a later round could not build on."""
        with database.transaction() as tx:
            self._update(tx, SQL["report"], progress=Json(progress.model_dump()))

    def pause_if_late(self, seconds_needed: float = STEP_SECONDS) -> None:
        """Call between transactions. It does not return when the next step might outlast the invocation."""
        if deadline.remaining() < seconds_needed:
            raise PausedError

    def _update(self, tx: Transaction, query: Query, **fields: Any) -> None:
        if not tx.run(query, id=self.id, round=self.round, **fields):
            raise OvertakenError
