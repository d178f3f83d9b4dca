"""Real `spar` processes, each with its own data folder, and what they print."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

PATIENCE = 600
"""Seconds. It only turns a hang into a failure."""
NAMES = ("Ama", "Kofi", "Esi", "Yaw")
LOOPBACK = ("--listen", "127.0.0.1:0")
SMALL_GAME = str(Path(__file__).with_name("small.toml"))
HELD_BOT = ("--bot", str(Path(__file__).with_name("held_bot.py")), "--seconds", str(PATIENCE))


def _with_json(arguments):
    """What follows `--` is another program's."""
    return arguments if "--" in arguments else (*arguments, "--json")


class Spar:
    def __init__(self, home, arguments, inside=(), module="spar_clients"):
        self.home = home
        self.started = time.monotonic()
        self.events = []
        """Each JSON line, with the time that it came under `at`."""
        self.noise = []
        """All other output."""
        self._over = False
        self._news = threading.Condition()
        self._process = subprocess.Popen(
            [*inside, sys.executable, "-m", module, *map(str, _with_json(arguments))],
            env={**os.environ, "SPAR_HOME": str(home)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self._process.stdout as lines:
            for line in lines:
                with self._news:
                    if line.startswith("{") and line.endswith("}\n"):
                        self.events.append({**json.loads(line), "at": time.monotonic()})
                    else:
                        self.noise.append(line)
                    self._news.notify_all()
        with self._news:
            self._over = True
            self._news.notify_all()

    def all(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def expect(self, kind, times=1):
        """Wait until so many events of this kind have come, and return the last of them."""
        with self._news:
            self._news.wait_for(lambda: self._over or len(self.all(kind)) >= times, PATIENCE)
        assert len(self.all(kind)) >= times, f"no {kind} {times}: {self}"
        return self.all(kind)[times - 1]

    @property
    def running(self):
        return self._process.poll() is None

    def wait(self, patience=PATIENCE):
        status = self._process.wait(patience)
        self._reader.join()
        assert "Traceback" not in "".join(self.noise), "".join(self.noise)
        return status

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._reader.join()

    def megabytes(self, field="VmHWM"):
        """The peak resident memory, or with `VmRSS` the present. 0 once it has exited."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(found[1]) / 1024 if (found := re.search(field + r":\s*(\d+)", status)) else 0

    def cpu_seconds(self):
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def __repr__(self):
        return f"{self.home.name}: {self.events[-3:]} {''.join(self.noise)}"


class Room(ExitStack):
    """Starts processes, and kills any that outlive it."""

    def __init__(self, folder):
        super().__init__()
        self.folder = Path(folder)
        self.hold = self.folder / "hold"
        """While this file exists, a `HELD_BOT` plays no card."""

    def spar(self, name, *arguments, **options):
        process = Spar(self.folder / name, arguments, **options)
        self.callback(process.kill)
        return process

    def table(self, players, *terms, bot=("--bot", "steady"), hosts=None):
        """Open and join by address: on loopback, or on the hosts of a `Lan`."""

        def start(seat, *arguments):
            listen = ("--listen", f"{hosts[seat].address}:0") if hosts else LOOPBACK
            options = (*arguments, "--name", NAMES[seat], *bot, *listen)
            return self.spar(NAMES[seat], *options, inside=hosts[seat].inside if hosts else ())

        opener = start(0, "open", "--players", players, "--no-announce", *terms)
        opened = opener.expect("open")
        joining = ("join", opened["code"], "--at", opened["address"])
        return [opener, *(start(seat, *joining) for seat in range(1, players))]


def same_finish(processes):
    """All end well, with records that are the same bytes. Returns the first one's result."""
    assert [process.wait() for process in processes] == [0] * len(processes), processes
    results = [process.expect("result") for process in processes]
    assert {result["status"] for result in results} == {"finished"}
    assert len({Path(result["record"]).read_bytes() for result in results}) == 1
    return results[0]


def until(happened, *actions, watching=(), patience=180):
    """Do each of the `actions`, again and again."""
    deadline = time.monotonic() + patience
    while not happened():
        assert time.monotonic() < deadline, repr(watching)
        for action in actions:
            action()
        time.sleep(0.05)
