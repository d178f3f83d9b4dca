"""`spar conform` and `spar bench` on the guest's node."""

import pytest

from spar_clients.bench import guest
from tests.web.guests import program


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    return program("node/conformance/adapter.ts", tmp_path_factory.mktemp("adapter"))


def test_the_guest_passes_every_vector(adapter, conform):
    conform("--offline", adapter=adapter, jobs=1)


def test_the_guest_passes_every_live_case(adapter, conform):
    conform("--live", adapter=adapter)


def test_the_benchmark_measures_a_guest():
    if not guest.PROGRAM.exists():
        pytest.skip("needs the page: make web")
    (figure,) = guest.guest(1)
    assert figure.value > 0 and figure.ms > 0
