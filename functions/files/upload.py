from factkeep.api import Audience, Call, route
from factkeep.files import manage


@route(Audience.ANY_CALLER, manage.UploadRequest, {200: manage.Link})
def handler(call: Call[manage.UploadRequest]) -> manage.Link:
    """Get a URL to PUT a file to.

    It needs files:UploadFile or, for a store's inbox, memories:CreateMemory on that store.
    """
    return manage.upload_link(call.caller, call.request, call.base_url)
