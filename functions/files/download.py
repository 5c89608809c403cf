from factkeep.access.actions import Action
from factkeep.api import Call, route
from factkeep.files import manage


@route(Action.DOWNLOAD_FILE, manage.DownloadRequest, {200: manage.Link})
def handler(call: Call[manage.DownloadRequest]) -> manage.Link:
    """Get a URL to download a file from."""
    return manage.download_link(call.caller, call.request, call.base_url)
