"""/api/v1/jobs."""

from factkeep import database
from factkeep.access.actions import Action
from factkeep.access.caller import Caller
from factkeep.access.policy import Resource
from factkeep.jobs import queue
from factkeep.jobs.models import Job, State
from factkeep.models import Id
from factkeep.pages import Page, PageQuery
from factkeep.projects import scope

SQL = database.load_queries(__file__)


class JobQuery(PageQuery):
    project_id: Id | None = None
    state: State | None = None
    kind: str | None = None
    path: str | None = None
    memory_store_id: Id | None = None


def get(caller: Caller, job_id: str) -> Job:
    job = queue.get(job_id)
    resource = Resource(job.project_id, "job", job.id)
    # A 202 would be of no use to a key that could not follow its own job.
    if job.started_by != caller.key_id or caller.denies(Action.GET_JOB, resource):
        caller.require(Action.GET_JOB, resource)
    if not job.finished:
        queue.wake_if_abandoned(job.id)
    return job


def list_jobs(caller: Caller, query: JobQuery) -> Page[Job]:
    with database.reading() as tx:
        project = scope.project_for(tx, caller, query.project_id)
        caller.require(Action.LIST_JOBS, Resource(project.id, "job", "*"))
        filters = query.model_dump(include={"state", "kind", "path", "memory_store_id"})
        rows, total = tx.page(SQL["list"], query.limit, query.offset, project_id=project.id, **filters)
    return Page[Job].of(map(queue.from_row, rows), total, query)


def resume(caller: Caller, job_id: str) -> Job:
    job = queue.get(job_id)
    caller.require(Action.RESUME_JOB, Resource(job.project_id, "job", job.id))
    return queue.resume(job.id)
