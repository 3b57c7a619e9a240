import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.service.web.conftest import ford

__all__ = ["ford"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-first-run"]
LIGHT = ["--disable-gpu"]  # or it would emulate one
PATIENCE = 20_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def chromium(needs):
    """Not for the session, since Playwright holds this thread's event loop for as long as it runs."""
    path = needs(shutil.which("chromium-headless-shell") or shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET + LIGHT)
        yield browser
        browser.close()


@pytest.fixture
def phone(chromium, server):
    """Opens an address in a new phone's browser. A script's error or a breach of the page's policy fails the test."""
    contexts, faults = [], []

    def open_in_a_new_one(*addresses, **options):
        contexts.append(
            chromium.new_context(base_url=server.url, viewport={"width": 360, "height": 740}, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        for address in addresses:
            if address.startswith("/join/") and address != addresses[-1]:
                page.request.get(address)  # for its cookie, and quicker than showing the page
            else:
                page.goto(address)
        return page

    yield open_in_a_new_one
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def hana(phone, ford):
    return phone(f"/join/{ford.hana.token}", ford.url)
