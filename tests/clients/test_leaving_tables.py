"""Folds, votes, payouts and coming back, with real processes on loopback."""

import os
import signal

import pytest

from spar_node import Home
from tests.chaos.processes import HELD_BOT, LOOPBACK, PATIENCE, Room
from tests.clients.test_endings import STEADY, read_until, spar

POINTS = ("--rules", "ghana", "--stake", 5, "--payout", "points")


@pytest.fixture
def room(tmp_path):
    with Room(tmp_path) as room:
        yield room


def opened(room, *options):
    kofi = room.spar("Kofi", "open", "--no-announce", "--name", "Kofi", *options)
    line = kofi.expect("open")
    return kofi, ("join", line["code"], "--at", line["address"])


def said(process):
    return " ".join(process.stdout.read().decode().split())


def test_quitting_now_at_the_last_trick_pays_the_most(command):
    with spar("play", "--players", 3, *POINTS, "--name", "Ama") as ama:
        ama.stdin.write(b"1\n" * 4)
        while "trick 5 of 5" not in read_until(ama, "Your card: "):
            pass
        ama.stdin.write(b"quit\ny\n")
        assert "costs you 15" in said(ama)
        assert ama.wait(PATIENCE) == 3
    [past] = command("history", "--json").lines
    assert (past["totals"]["Ama"], past["out"]) == (-15, {"Ama": "folded"})
    assert "on their own signature" in command("verify", past["record"]).out
    assert "15 for going out" in command("replay", past["record"]).out


def test_quitting_after_this_hand_finishes_an_open_ended_table():
    with spar("play", "--stake", 5, "--name", "Ama") as ama:
        read_until(ama, "Your card: ")
        ama.stdin.write(b"quit\na\n" + b"1\n" * 5)
        assert "Ama called the last hand" in said(ama)
        assert ama.wait(PATIENCE) == 0


def test_an_openers_bots_finish_the_hand_that_it_has_folded(room):
    room.hold.touch()
    terms = ("--players", 3, "--bots", 1, "--stake", 5, "--hands", 1, "--no-announce")
    with spar("open", *terms, "--name", "Ama", "--dealer", "Kofi", *LOOPBACK) as ama:
        read_until(ama, "  spar join ")
        kofi = room.spar(
            "Kofi", "join", *read_until(ama, "\n").split(), "--name", "Kofi", *HELD_BOT, *LOOPBACK
        )
        ama.stdin.write(b"y\n")
        read_until(ama, "Your card: ")
        ama.stdin.write(b"quit\ny\n")
        read_until(ama, "Your bots are still in the hand")
        room.hold.unlink()
        assert (kofi.wait(), ama.wait(PATIENCE)) == (0, 3)
    assert kofi.expect("result")["totals"]["Ama"] == -5


def test_a_joining_bot_needs_its_options_and_a_limit_guards_a_person_too(room):
    kofi, join = opened(room, "--players", 2, *POINTS, *STEADY)
    for options, code in [
        (("--stay", *STEADY), "terms-not-understood"),
        (("--max-stake", 15, *STEADY), "terms-not-understood"),
        (("--max-stake", 14, "--stay", *STEADY), "over-max-stake"),
        (("--max-stake", 14, *LOOPBACK), "over-max-stake"),
    ]:
        refused = room.spar("Esi", *join, "--name", "Esi", *options)
        assert (refused.wait(), refused.expect("error")["code"]) == (3, code)
    room.spar("Esi", *join, "--name", "Esi", "--max-stake", 15, "--stay", *STEADY)
    kofi.expect("score", 2)


def test_one_player_can_hold_a_table_to_version_1(room):
    kofi, join = opened(room, "--players", 2, "--target", 1, *STEADY)
    with spar(*join, "--protocol", 1, "--name", "Ama", *STEADY) as ama:
        assert "protocol version 1" in said(ama)
    assert kofi.expect("result")["protocol"] == 1
    assert kofi.expect("notice")["values"] == {"players": ["Ama"]}


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_voted_out_then_resumed_and_back_at_a_later_table(room, command):
    bot = ("--play-on", "--stay", *STEADY)
    kofi, join = opened(room, "--players", 3, "--stake", 5, "--patience", 3, *bot)
    room.spar("Esi", *join, "--name", "Esi", *bot)
    with spar(*join, "--name", "Ama", *LOOPBACK) as ama:
        ama.stdin.write(b"y\n")
        read_until(ama, "Your card: ")
        ama.send_signal(signal.SIGINT)
        assert ama.wait(PATIENCE) == 130
    assert kofi.expect("out")["how"] == "voted"
    first = kofi.expect("result")["record"]
    with spar("resume") as ama:
        assert "It cost you 5." in read_until(ama, "Ask for a seat? (y/n) ")
        ama.stdin.write(b"y\n")
        assert "acknowledge" in read_until(ama, "terms? (y/n) ")
        ama.stdin.write(b"y\n")
        read_until(ama, "Your card: ")
        ama.stdin.write(b"quit\na\n" + b"1\n" * 5)
        assert ama.wait(PATIENCE) == 0
    later = Home().history()[-1]
    assert "Ama was voted out, not acknowledged" in command("verify", first).out
    assert "and acknowledged it" in command("verify", first, later["record"]).out
    line = command("verify", first, later["record"], "--json").lines[0]
    assert line["acknowledged_at"] == {"Ama": later["table"]}


def test_a_bot_keeps_its_options_through_a_resume_and_comes_back(room):
    bot = ("--play-on", "--stay", *STEADY)
    kofi, join = opened(room, "--players", 3, "--stake", 5, "--patience", 3, *bot)
    room.spar("Esi", *join, "--name", "Esi", *bot)
    room.hold.touch()
    ama = room.spar("Ama", *join, "--name", "Ama", "--stay", *HELD_BOT, *LOOPBACK)
    ama.expect("hand")
    ama.kill()
    kofi.expect("seated", 2)
    room.hold.unlink()
    assert room.spar("Ama", "resume").expect("seated", 2)["totals"]["Ama"] == -5
