"""The tests here need Node.js or Chromium. With SPAR_WEB_TESTS=required, none may be skipped."""

import os

import pytest

from spar_clients.web.page import PAGE
from tests.web.browser import chromium, chromium_path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SPAR_WEB_TESTS") == "required":
        report.outcome, report.longrepr = "failed", f"a web test was skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="module")
def browser():
    if not PAGE.exists():
        pytest.skip("needs the page: make web")
    if not chromium_path():
        pytest.skip("needs Chromium")
    with chromium() as launched:
        yield launched
