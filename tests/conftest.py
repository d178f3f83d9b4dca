import json
import os
from typing import NamedTuple

import pytest

from spar_clients.cli import run

os.environ["SPAR_LANG"] = "en"  # whatever this machine speaks, and in child processes too


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test may touch the real one."""
    monkeypatch.setenv("SPAR_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def command(capfd):
    """Runs a `spar` command line in this process."""

    def ran(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return ran
