"""The tests here need Node.js or Chromium. With SPAR_WEB_TESTS=required, none may be skipped."""

import os

import pytest
import trio
import trio.testing

from spar_clients.web.page import PAGE
from tests.node.airwaves import Airwaves
from tests.web.browser import chromium, chromium_path
from tests.web.guests import PATIENCE, MixedParty, program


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


@pytest.fixture(scope="session")
def phone_program(tmp_path_factory):
    return program("tests/support/phone.ts", tmp_path_factory.mktemp("programs"))


@pytest.fixture
def quick_clock():
    """For a test that mostly waits for timers. Its guests run at the same rate."""
    return trio.testing.MockClock(rate=3)


@pytest.fixture
async def party(phone_program, tmp_path, monkeypatch):
    Airwaves(monkeypatch)
    monkeypatch.setattr("tests.node.party.PATIENCE", PATIENCE)
    async with trio.open_nursery() as nursery:
        rate = getattr(trio.lowlevel.current_clock(), "rate", 1)
        party = MixedParty(nursery, tmp_path, [*phone_program, str(rate)])
        yield party
        nursery.cancel_scope.cancel()
    assert party.complaints.read_text() == ""
