from factkeep.access import tokens
from factkeep.access.tokens import NewToken, Token
from factkeep.api import Audience, Call, route


@route(Audience.ANY_CALLER, NewToken, {201: Token})
def handler(call: Call[NewToken]) -> Token:
    """Make a short-lived token that can do no more than its key and dies with it."""
    return tokens.issue(call.caller, call.request)
