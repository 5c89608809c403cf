"""A job as callers see it."""

from typing import Any, Literal, Self

from pydantic import Field

from factkeep.errors import FactkeepError
from factkeep.models import Model, Time, omitted_when_unset

State = Literal["queued", "running", "succeeded", "failed"]


class Progress(Model):
    phase: str
    done: int
    total: int | None = Field(description="Null while it is not known")
    unit: str


class Failure(Model):
    """The error that the request would have answered with, had the work fitted in it."""

    status: int
    code: str
    message: str
    hint: str
    sidecar_name: str | None = omitted_when_unset()
    meta: dict[str, Any] = Field(description="Details, such as the line of a file")

    @classmethod
    def of(cls, error: FactkeepError) -> Self:
        return cls(
            status=error.status,
            code=error.code,
            message=error.message,
            hint=type(error).__doc__ or "",
            sidecar_name=error.sidecar_name,
            meta=error.meta,
        )

    def as_error(self) -> FactkeepError:
        traits = {"status": self.status, "code": self.code, "sidecar_name": self.sidecar_name, "__doc__": self.hint}
        error: FactkeepError = type("JobFailedError", (FactkeepError,), traits)(self.message, **self.meta)
        return error


class Job(Model):
    id: str
    kind: str
    project_id: str
    memory_store_id: str | None
    path: str | None = omitted_when_unset("The file that the job reads or writes")
    started_by: str | None = Field(description="An API key's id; null when the deployment started the job")
    state: State
    progress: Progress | None
    result: dict[str, Any] | None = Field(description="The answer; until the job succeeds, what it has done so far")
    error: Failure | None
    created_at: Time
    updated_at: Time

    @property
    def finished(self) -> bool:
        return self.state in ("succeeded", "failed")

    def outcome(self) -> dict[str, Any] | None:
        """The result, or None while there is work left. A failed job raises its error here."""
        if self.error:
            raise self.error.as_error()
        return self.result if self.finished else None


class Accepted(Model):
    """The work goes on as a job: follow it at GET /api/v1/jobs/{job_id}."""

    job_id: str
    state: State

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(job_id=job.id, state=job.state)
