"""What real processes say and leave behind as a table ends."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from spar_node import Home
from tests.chaos.processes import HELD_BOT, LOOPBACK, PATIENCE, Room

STEADY = ("--bot", "steady", *LOOPBACK)


@contextmanager
def spar(*arguments):
    """A person's or a bot's screen, in this test's data folder."""
    with subprocess.Popen(
        [sys.executable, "-m", "spar_clients", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, *endings):
    seen = ""
    while not seen.endswith(endings):
        assert (byte := process.stdout.read(1)), seen
        seen += byte.decode("latin-1")
    return seen


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_ctrl_c_at_play_again_leaves_a_finished_table_and_no_secret(command):
    with spar("play", "--target", 1) as process:
        while read_until(process, "Your card: ", "Play again? (y/n) ").endswith("card: "):
            process.stdin.write(b"1\n")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert b"resume" not in process.stdout.read()
    [past] = command("history", "--json").lines
    assert (past["status"], past["resumable"]) == ("finished", False)
    assert not [path for path in Home().path.rglob("*") if path.suffix in (".journal", ".ended")]


def test_whoever_left_earlier_is_named(tmp_path):
    terms = ("--players", 3, "--stake", 4, "--hands", 2, "--no-announce", "--play-on")
    with Room(tmp_path) as room:
        kofi = room.spar("Kofi", "open", *terms, "--name", "Kofi", *STEADY)
        opened = kofi.expect("open")
        join = ("join", opened["code"], "--at", opened["address"])
        with spar(*join, "--name", "Ama", *LOOPBACK) as ama, pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPAR_HOME", str(tmp_path / "Esi"))
            with spar(*join, "--name", "Esi", "--play-on", *STEADY) as esi:
                ama.stdin.write(b"y\n" + b"1\n" * 5)
                read_until(ama, "Hand 2")
                ama.stdin.write(b"quit\ny\n")
                screen = esi.stdout.read().decode()
        last = kofi.expect("result", 2)
    ending = screen.rpartition("At earlier tables only: ")[2]
    assert last["departed"].keys() == {"Ama"}
    assert "Ama owes " in ending or " owes Ama " in ending
    assert "earlier table." not in ending


def test_a_stalled_table_ends_with_how_to_resume(tmp_path):
    with Room(tmp_path) as room:
        room.hold.touch()
        terms = ("--players", 2, "--timeout", 2, "--no-announce", "--name", "Kofi")
        opened = room.spar("Kofi", "open", *terms, *HELD_BOT, *LOOPBACK).expect("open")
        with spar("join", opened["code"], "--at", opened["address"], *STEADY) as ama:
            screen = ama.stdout.read().decode()
    [table] = Home().unfinished()
    assert screen.splitlines()[-1] == f"  spar resume {table[:8]}"
