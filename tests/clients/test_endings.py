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
        byte = process.stdout.read(1)
        assert byte, seen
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
    assert not list(Home().path.glob("tables/*"))


def test_whoever_left_earlier_is_named(tmp_path):
    terms = ("--players", 3, "--stake", 4, "--hands", 3, "--no-announce", "--play-on")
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


@pytest.mark.skipif(os.name == "nt", reason="needs SIGSTOP")
def test_a_seat_that_wakes_too_late_is_told_so_and_not_to_resume(tmp_path):
    terms = (
        "--players",
        3,
        "--timeout",
        3,
        "--absence",
        "wait",
        "--no-announce",
        "--play-on",
        "--name",
        "Kofi",
    )
    with Room(tmp_path) as room:
        room.hold.touch()
        kofi = room.spar("Kofi", "open", *terms, *HELD_BOT, *LOOPBACK)
        opened = kofi.expect("open")
        join = ("join", opened["code"], "--at", opened["address"], *LOOPBACK)
        room.spar("Esi", *join, "--name", "Esi", "--play-on", "--bot", "steady")
        with spar(*join, "--name", "Ama") as ama:
            ama.stdin.write(b"y\n")
            read_until(ama, "Hand 1")
            ama.send_signal(signal.SIGSTOP)
            room.hold.unlink()
            kofi.expect("result")
            room.hold.touch()
            kofi.expect("seated", 2)
            ama.send_signal(signal.SIGCONT)
            screen = read_until(ama, "Ask for a seat? (y/n) ")
            ama.stdin.write(b"n\n")
            screen += ama.stdout.read().decode()
    assert "The others played on without you." in screen
    assert "stalled while waiting for Ama." in screen
    assert "spar resume" not in screen


def test_a_rematch_for_fewer_needs_a_new_yes_and_a_leftover_line_is_none(tmp_path):
    terms = ("--players", 4, "--bots", 1, "--target", 1, "--no-announce", "--name", "Ama")
    with Room(tmp_path) as room, spar("open", *terms, "--protocol", 1, *LOOPBACK) as ama:
        read_until(ama, "  spar join ")
        join = ("join", *read_until(ama, "\n").split())
        for name in ("Kofi", "Esi"):
            room.spar(name, *join, "--name", name, *STEADY)
        ama.stdin.write(b"y\n")
        while read_until(ama, "Your card: ", "Play again? (y/n) ").endswith("card: "):
            ama.stdin.write(b"1\n")
        ama.stdin.write(b"y\n1\n")
        screen = ama.stdout.read().decode()
        assert ama.wait(PATIENCE) == 0
    assert "are not staying, so the new table needs another yes." in screen
    assert "The new table never began" in screen
    assert "Type y" not in screen
