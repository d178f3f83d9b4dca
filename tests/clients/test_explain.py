import json
from dataclasses import replace

import pytest

from spar_clients.cli import run
from spar_clients.text.rules import explain
from spar_clients.text.scores import why
from spar_protocol import PRESETS, Card


@pytest.mark.parametrize(
    ("game", "tricks", "reason"),
    [
        ("sipa", "1AC 0AD 0KD 07C 07D", "the last two tricks with sevens: 4 points"),
        ("sipa", "0AC 07H 07S 07C 07D", "the last three tricks with sevens: 6 points"),
        ("sipa", "0AC 0AD 07S 07C 0KD", "the last trick: 1 point"),
        (
            "spar-pairs",
            "0AC 0AD 0KD 06C 07D",
            "the last two tricks with a six and a seven: 5 points",
        ),
        ("spar-pairs", "0AC 0AD 0KD 17C 07D", "the last trick with a seven: 2 points"),
        ("ghana", "0AC 0AD 0KD 06C 06D", "the last trick with a six: 3 points"),
        ("spar", "06C 1AD 1KD 1QD 1JD", "one trick with a six: 3 points"),
        ("spar", "0AC 0AD 1KD 17D 1JD", "two tricks: 2 points"),
        ("spar", "06C 06D 0KD 1QD 1JD", "three tricks, two with sixes: 3 + 3 + 1 = 7 points"),
    ],
)
def test_why_a_hand_scored_what_it_did(game, tricks, reason):
    taken = [(int(trick[0]), Card.parse(trick[1:])) for trick in tricks.split()]
    assert why(PRESETS[game], taken, 0, "Ama") == f"Ama took {reason}."


@pytest.mark.parametrize(
    "change",
    [
        {"ranks": tuple(range(6, 15))},
        {"without": ()},
        {"cards": 4},
        {"direction": "clockwise"},
        {"first_card": "dealer"},
        {"next_dealer": "rotate"},
        {"discards": "up"},
        {"scoring": "every-trick"},
        {"bonus": ((7, 3),)},
        {"run": 2},
        {"target": 24},
    ],
    ids=str,
)
def test_no_house_rule_goes_unmentioned(change):
    assert explain(replace(PRESETS["sipa"], **change)) != explain(PRESETS["sipa"])


def test_a_stake_replaces_the_target():
    match = explain(PRESETS["spar"], stake=5, hands=3)[-1]
    assert "puts up 5" in match
    assert "3 hands" in match
    assert "10" not in match


def test_the_list_has_every_game(capsys):
    assert run(["rules"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines[1 : 1 + len(PRESETS)]] == list(PRESETS)
    assert max(map(len, lines)) < 80
    assert run(["rules", "--json"]) == 0
    games = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [game["rules"] for game in games] == [rules.to_json() for rules in PRESETS.values()]


def test_one_game_is_explained_within_the_terminals_width(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    assert run(["rules", "SIPA"]) == 0
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) < 60
    assert "any card, face down" in " ".join(text.split())


def test_an_unknown_game_gets_one_line(capsys):
    assert run(["rules", "agrem"]) == 2
    assert capsys.readouterr() == (
        "",
        'spar: there is no game called "agrem"; did you mean agram?\n',
    )
