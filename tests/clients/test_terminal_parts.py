"""Reading cards and keys, and drawing one moment of a table."""

import re
from dataclasses import replace

import pytest
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from rich.cells import cell_len

from spar_clients.terminal.answers import read_play
from spar_clients.terminal.drawing import Scene, draw
from spar_clients.terminal.keyboard import MAX_LINE, Keyboard
from spar_clients.text.signs import Signs
from spar_clients.text.status import turn_status
from spar_protocol import PRESETS, BadInput, Card, Hand
from tests.clients import table_picture


def position(plays, names=("Ama", "Kofi", "Esi")):
    held = ("7C 8D TH KH QS", "AC 9C 9H 7D 7S", "8C JC JD QD KS")
    hand = Hand(PRESETS["sipa"], [map(Card.parse, cards.split()) for cards in held], dealer=1)
    for card in plays.split():
        hand.play(Card.parse(card))
    return replace(hand.view(0, (4, 0, 7)), players=names)


HEARTS_LED = position("7C 8C AC 9H")


def drawn(view, columns=80, now=0, stones=False, **scene):
    lines = draw(Scene(view=view, hand=2, **scene), Signs(stones=stones), columns, now)
    return [line.plain for line in lines]


@pytest.mark.parametrize(
    "typed",
    [
        "10h",
        "TH",
        "h10",
        "10♥",
        "♥️10",
        "ten of hearts",
        " The Ten of Hearts ",
        "10 h",
        "１０Ｈ",
        "1",
    ],
)
def test_every_spelling_is_the_same_card(typed):
    assert read_play(HEARTS_LED, Signs(), typed) == Card.parse("TH")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("11h", 'Cannot read "11h" as a card'),
        ("\x1b[2J", 'Cannot read "\\x1b[2J" as a card'),
        ("ah", "You do not hold the ace of hearts"),
        ("qs", "hearts were led and you must follow, with 10H or KH"),
        ("3", "No card has the number 3"),
        ("0", "No card has the number 0"),
    ],
)
def test_each_kind_of_mistake_has_its_own_message(typed, message):
    with pytest.raises(BadInput) as mistake:
        read_play(HEARTS_LED, Signs(), typed)
    assert message in str(mistake.value)


def test_the_two_tricks_the_turn_and_the_legal_cards_are_plain_without_colour():
    assert drawn(HEARTS_LED, choosing=True, status=turn_status(HEARTS_LED))[2:] == [
        "                     Score  Previous trick | THIS TRICK",
        "  Esi                7       8C            |",
        "  Kofi, dealer       0       AC won        |  9H led",
        "> Ama (you)          4       7C            | your turn",
        "             +---+ +---+ +---+ +---+",
        "  Your hand  | 8D| |10H| | KH| | QS|",
        "             +---+ +---+ +---+ +---+",
        "  Type              [1]   [2]",
        "Your turn: follow hearts",
    ]


def test_a_face_down_card_is_a_back():
    esi = drawn(position("7C 8C AC 9H TH KS"))[3]
    assert "##" in esi
    assert "KS" not in esi


def test_stones():
    assert "ooooo oo " in drawn(HEARTS_LED, stones=True)[3]


def test_the_wait_is_timed_against_the_limit():
    lines = drawn(HEARTS_LED, now=75, since=5, limit=120, status="Waiting for Esi to play")
    assert lines[-1] == "Waiting for Esi to play (1 min 10 s of 2 min)"
    lines = drawn(HEARTS_LED, now=75, since=5, limit=60, status="Waiting for Esi to play")
    assert lines[-1].endswith("(1 min 10 s, past the limit of 1 min)")


def test_in_a_narrow_window_a_name_does_not_run_into_its_score():
    assert drawn(HEARTS_LED, 44)[4].startswith("  Kofi, d 0")


def test_long_and_wide_names_keep_the_columns_in_line():
    lines = drawn(position("7C 8C AC 9H TH", ("W" * 24, "山" * 24, "Ɛsi")), 60, stones=True)
    assert max(map(cell_len, lines)) < 60
    assert len({cell_len(line.partition("|")[0]) for line in lines[2:6]}) == 1


@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        ("9\x7f10h\r", ["10h"]),
        ("oops\x15kh\n", ["kh"]),
        ("ten of clubs\x17hearts\n", ["ten of hearts"]),
        ("\x1b[A\x1bOD1\x1b[3~\t\n", ["1"]),
        ("1\r\n2\r\n", ["1", "2"]),
        ("x" * 5000 + "\n", ["x" * MAX_LINE]),
        ("1\x04\n\x042\n", ["1"]),
        ("1h\x1b[D0\r", ["10h"]),
        ("x0\x1b[H\x1b[3~1\x1b[Fh\r", ["10h"]),
        ("of clubs\x1b[1;5D\x0bhearts\x01ten \r", ["ten of hearts"]),
        ("1x0\x02\x02\x04\x05\x1bh\r", ["10h"]),
    ],
    ids=range(11),
)
def test_line_editing(keys, lines):
    assert Keyboard(editing=True).feed(keys) == lines
    slowly = Keyboard(editing=True)
    assert [line for key in keys for line in slowly.feed(key)] == lines


def test_no_key_upsets_the_editor():
    keyboard = Keyboard(editing=True)
    for keys in ANSI_SEQUENCES:
        keyboard.feed(f"ab c\x02{keys}\x1b[201~\r")  # the last escape ends a paste
        assert keyboard.feed("kh\r") == ["kh"], keys


def test_the_picture_in_the_manual_is_todays_table():
    def words(svg):
        return "".join(re.findall(r">([^<]*)</text>", svg))

    saved = table_picture.PATH.read_text(encoding="utf-8")
    assert words(saved) == words(table_picture.picture()), table_picture.__doc__
    assert re.findall(r"https?://[^\"]*", saved) == ["http://www.w3.org/2000/svg"]
