"""Standard streams that are closed, full, or read by nobody."""

import errno
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from spar_clients.system import streams
from spar_clients.system.signals import interruption
from spar_clients.system.streams import Outlet, OutputDropped, OutputFailed
from spar_node import Home
from tests.chaos.processes import PATIENCE

SPAR = (sys.executable, "-m", "spar_clients")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs sh, /dev/full and signals")


@on_linux
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("rules --json >/dev/full", 1, "spar: cannot write to standard output: No space left"),
        ("rules agrem --json >/dev/full 2>&1", 2, ""),
        ("rules >&- 2>&-", 0, ""),
        ("judge - <&-", 2, "spar: standard input holds no hands"),
    ],
)
def test_a_stream_that_is_closed_or_full(line, status, said):
    command = ["sh", "-c", f'"$@" {line}', "sh", *SPAR]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == status
    assert done.stderr.startswith(said)
    assert done.stderr.count("\n") == bool(said)


@on_linux
def test_a_reader_that_has_gone_ends_the_command_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = subprocess.run([*SPAR, "-h"], stdout=pipe, stderr=subprocess.PIPE, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (1, b"")


@on_linux
def test_a_table_goes_on_when_nobody_reads_and_can_be_stopped():
    reading, writing = os.pipe()
    with open(reading, "rb"), open(writing, "wb", buffering=0) as pipe:
        os.set_blocking(writing, False)
        while pipe.write(b"x" * 4096):
            pass
        os.set_blocking(writing, True)
        table = "open --players 2 --bots 1 --bot steady --target 1 --no-announce --listen"
        command = [*SPAR, *table.split(), "127.0.0.1:0", "--json"]
        with subprocess.Popen(command, stdout=pipe, stderr=pipe) as seat:
            try:
                deadline = time.monotonic() + PATIENCE
                while not list(Home().path.glob("records/*.spar")):
                    assert time.monotonic() < deadline
                    time.sleep(0.05)
                seat.send_signal(signal.SIGTERM)
                assert seat.wait(PATIENCE) == 143
            finally:
                seat.kill()


class Sink:
    """Takes nothing until it is opened, and then a few bytes at every other try."""

    def __init__(self, error=None):
        self.error, self.taken, self.is_full = error, b"", False
        self.tried, self.opened = threading.Event(), threading.Event()

    def write(self, data):
        if self.error:
            raise self.error
        self.tried.set()
        self.opened.wait()
        self.is_full = not self.is_full
        if self.is_full:
            return None
        self.taken += data[:3]
        return len(data[:3])


def test_a_table_keeps_only_its_latest_lines_and_says_how_many_went(monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNREAD", 20)
    monkeypatch.setattr(streams, "_MOMENT", 0.01)
    monkeypatch.setattr(interruption, "loop_is_running", True)
    outlet = Outlet(sink := Sink(), matters=True)
    for number in range(1000, 1100):
        outlet.write(b"%d\n" % number)
        sink.tried.wait()
    interruption.loop_is_running = False
    sink.opened.set()
    with pytest.raises(OutputDropped) as raised:
        outlet.confirm()
    assert (sink.taken, raised.value.lines) == (b"1000\n1097\n1098\n1099\n", 96)


def test_any_other_command_waits_for_its_reader(monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNREAD", 1)
    monkeypatch.setattr(streams, "_MOMENT", 0.001)
    outlet = Outlet(sink := Sink(), matters=True)
    sink.opened.set()
    for _ in range(5):
        outlet.write(b"line\n")
    assert sink.taken == b"line\n" * 5


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_a_failure_is_raised_once_and_einval_is_a_closed_pipe_on_windows(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    outlet = Outlet(Sink(OSError(errno.EINVAL, "Invalid argument")), matters=True)
    with pytest.raises(OutputFailed) as raised:
        outlet.write(b"line\n")
    assert raised.value.reader_has_gone == (platform == "win32")
    outlet.write(b"while cleaning up\n")
    with pytest.raises(OutputFailed):
        outlet.confirm()


@pytest.mark.parametrize(
    ("platform", "setting", "written"),
    [("win32", "", "Ɛsi"), ("win32", "cp1252", "?si"), ("linux", "", "?si")],
)
def test_a_name_beyond_the_code_page(monkeypatch, tmp_path, platform, setting, written):
    monkeypatch.setenv("PYTHONIOENCODING", setting)
    with open(tmp_path / "out", "w", encoding="cp1252") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        for name in ("stdout", "stderr"):
            patch.setattr(sys, name, file)
        with streams.guarded():
            print("Ɛsi")
    assert (tmp_path / "out").read_text("utf-8") == written + "\n"
