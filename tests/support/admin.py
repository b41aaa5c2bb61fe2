"""An operator's requests, as plain HTTP."""

import json
from urllib.parse import urlencode, urlsplit

from tests.support.http import fetch

ADMIN_KEY = "the-operators-own-key"


async def asked(venue, action, target="", **more):
    """The status and the body."""
    method = "GET" if action in ("status", "tables", "show", "blocks") else "POST"
    path = f"/admin/{action}?{urlencode({'target': target} | more)}"
    status, _, body = await fetch(urlsplit(venue.url).port, path, method, getattr(venue, "admin_key", ADMIN_KEY))
    return status, json.loads(body)


async def admin(venue, action, target="", **more):
    status, answer = await asked(venue, action, target, **more)
    assert status == 200, answer
    return answer
