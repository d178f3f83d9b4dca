"""Copies of Spar, and processes that run one copy and no other."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASE_1 = "d0bb2fc8a2b7a21e0ad20c7b0af1722e59d77207"
LAYERS = ("protocol", "node", "clients")
SEAT = Path(__file__).with_name("seat.py")


class Copy:
    """A source tree. Its packages are pure Python, so a path installs them with no network."""

    def __init__(self, root):
        self.root = root.resolve()
        self.path = os.pathsep.join(str(self.root / layer) for layer in LAYERS)

    @classmethod
    def of_commit(cls, commit, folder):
        """Skips the test if that cannot be had."""
        git = ["git", "-C", ROOT]
        try:
            found = subprocess.run([*git, "cat-file", "-e", commit], capture_output=True)
        except FileNotFoundError:
            pytest.skip("git is not installed")
        if found.returncode:
            pytest.skip(f"this clone's history does not reach back to {commit[:7]}")
        archive = subprocess.check_output([*git, "archive", "--format=zip", commit, *LAYERS])
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            files.extractall(folder)
        return cls(folder)

    def python(self, *arguments, stderr=None, **environment):
        return subprocess.Popen(
            [sys.executable, "-P", *map(str, arguments)],
            env={**os.environ, "PYTHONPATH": self.path, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )

    def refusal(self, *arguments, home):
        """All that a command line prints, which must fail cleanly."""
        options = {"stderr": subprocess.STDOUT, "SPAR_HOME": str(home)}
        with self.python("-m", "spar_clients", *arguments, **options) as process:
            printed = " ".join(process.stdout.read().split())
        assert process.returncode and "Traceback" not in printed, printed
        return printed

    def verify(self, record):
        with self.python("-m", "spar_clients", "verify", record, "--json") as process:
            lines = process.stdout.readlines()
        result = json.loads(lines[-1])
        assert (process.returncode == 0) == (result["status"] == "finished"), lines
        return result


class Seat:
    """A process that runs `seat.py`, or a program like it."""

    def __init__(self, copy, program=SEAT, **script):
        self.copy, self.events = copy, []
        self._process = copy.python(program, json.dumps(script))

    def all(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def expect(self, kind):
        while not self.all(kind):
            line = self._process.stdout.readline()
            assert line, f"no {kind} after {self.events}"
            self.events.append(json.loads(line))
        return self.all(kind)[0]

    def wait(self):
        files = self.expect("running")["from"]
        assert all(Path(file).resolve().is_relative_to(self.copy.root) for file in files), files
        self.events += map(json.loads, self._process.stdout)
        assert self._process.wait() == 0, self.events

    def close(self):
        with self._process:
            self._process.kill()
