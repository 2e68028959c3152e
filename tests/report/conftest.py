"""The report, in headless Chromium. Use real keys and clicks: `fill` sends no key events."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if not program and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's report. Any error, dialog or request fails the test."""
    page, trouble = browser.new_page(viewport={"width": 1250, "height": 900}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda asked: (
            asked.url.startswith(("data:", "blob:"))
            or asked.is_navigation_request()
            or trouble.append(asked.url)
        ),
    )

    def show(result):
        result.write(tmp_path / result.kind)
        page.goto((tmp_path / result.kind / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]" if page.locator("#data").count() else "h1")
        return page

    yield show
    assert page.locator("img").count() == 0
    page.close()
    assert not trouble
