"""`spar conform` and `spar bench` on the guest's node."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from spar_clients.bench import guest
from tests.web.guests import program


def test_the_guest_passes_every_case(tmp_path):
    adapter = program("node/conformance/adapter.ts", tmp_path)

    def conform(*options):
        command = [sys.executable, "-m", "spar_clients", "conform", "--json", *options]
        done = subprocess.run([*command, "--", *adapter], capture_output=True, check=False)
        lines = map(json.loads, done.stdout.splitlines())
        return [line for line in lines if line["event"] == "case"]

    # The live cases mostly wait, so several runs share them out.
    live = [case["id"] for case in conform("--list", "--live", "--protocol=2", "--portless")]
    shares = [["--offline"], *([f"--case={case}" for case in live[i::6]] for i in range(6))]
    with ThreadPoolExecutor(len(shares)) as pool:
        cases = [case for run in pool.map(lambda share: conform(*share), shares) for case in run]
    failed = [case for case in cases if case["status"] != "passed"]
    # Where the patience is 1 s, a busy machine can make the node vote on a puppet too early.
    timed = [case for case in failed if re.search("/vote-in-|/released-by-", case["id"])]
    again = [case for each in timed for case in conform(f"--case={each['id']}")]
    failed = [case for case in failed if case not in timed]
    failed += [case for case in again if case["status"] != "passed"]
    assert not failed, json.dumps(failed, indent=2)
    assert {case["id"] for case in cases} > set(live) > set()


def test_the_benchmark_measures_a_guest():
    if not guest.PROGRAM.exists():
        pytest.skip("needs the page: make web")
    (figure,) = guest.guest(1)
    assert figure.value > 0 and figure.ms > 0
