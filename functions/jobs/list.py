from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.jobs import Job, manage
from factkeep.pages import Page


@route(Action.LIST_JOBS, manage.JobQuery, {200: Page[Job]})
def handler(call: Call[manage.JobQuery]) -> Page[Job]:
    """List the project's jobs, newest first."""
    return manage.list_jobs(call.caller, call.request)
