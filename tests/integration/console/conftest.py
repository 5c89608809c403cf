import os
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.integration.console import chromium

expect.set_options(timeout=20_000)


# Not for the session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser(server):
    if chromium.PROGRAM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium is on PATH")
    with chromium.launched() as launched:
        yield launched.new_context(base_url=server.url)


@pytest.fixture
def page(browser, server):
    """A tab. Its test fails on an uncaught error, a breach of the security policy or a request to another host."""
    faults = []
    with browser.new_page() as tab:
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("console", lambda message: _is_fault(message) and faults.append(message.text))
        tab.on("request", lambda request: request.url.startswith(f"{server.url}/") or faults.append(request.url))
        yield tab
    assert faults == []


@pytest.fixture
def console(page, api):
    """Follow a sign-in link to a route, with the test's key unless another is given."""

    def follow(token=api.key, **route):
        page.goto(f"/console#{urlencode({'token': token, **route}, doseq=True)}")
        return page

    return follow


def _is_fault(message):
    return message.type == "error" and not message.text.startswith("Failed to load resource")
