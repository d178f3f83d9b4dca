import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spar_clients.cli import run
from spar_clients.reading.house_rules import (
    MAX_FILE,
    OPTIONS,
    load_rules,
    parse_rules,
    to_toml,
)
from spar_protocol import PRESETS, BadInput, Card, Rules
from tests.protocol.test_rules import games

SEEDED = settings(derandomize=True, deadline=None, database=None)
FILE = """\
# Chez Aïcha
base = "sipa"
target = 12
without = ["AS", "TH"]
next_dealer = "rotate"
bonus = { 8 = 3, 7 = 2 }
"""
MEANT = replace(
    PRESETS["sipa"],
    target=12,
    without=(Card.parse("TH"), Card.parse("AS")),
    next_dealer="rotate",
    bonus=((7, 2), (8, 3)),
)


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode(),
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        FILE.upper().encode(),
        FILE.replace('"sipa"', "“Sipa ”").replace(" = ", "\xa0= ").encode(),
        FILE.replace("next_dealer", "next-dealer").replace("12", '"12"').encode(),
        FILE.replace('["AS", "TH"]', '"a♠, 10h"').encode(),
        FILE.replace("bonus = { 8 = 3, 7 = 2 }", "[bonus]\nseven = 2\n8 = 3").encode(),
        f'version = 1\ndirection = "Anticlockwise"\n{FILE}'.encode(),
    ],
)
def test_the_same_rules_however_the_file_is_saved(saved):
    assert parse_rules(saved) == MEANT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("traget = 5", 'no option "traget"; did you mean target?'),
        ("trumps = true", 'no option "trumps"; the options are'),
        ('base = "sippa"', "did you mean sipa?"),
        ('scoring = "last-trik"', "did you mean last-trick?"),
        ("base = sipa", "line 1"),
        ("target = 5\nTarget = 6", "target is given twice"),
        ("target = 0", "from 1 to 1000"),
        ("target = true", "whole number"),
        ("version = 2\ntrumps = true", "newer Spar"),
        ("ranks = [2, 3]", '"2" is not a rank'),
        ('ranks = [9, 10, "T"]', '"T" twice'),
        ('without = ["3C"]', "without must list cards of the pack"),
        ("[bonus]\n7 = 2\ntarget = 5", "move it above"),
        ("ranks = [6]", "cannot give two players"),
        ("# nothing", "sets no rules"),
        ("{\\rtf1 base", "plain text"),
        ('"\\u001b[2J" = 1', 'no option "\\x1b[2j"'),
        ("ranks = " + "[" * 4000, "nested"),
        ("ranks = [0x" + "f" * 5000 + "]", "whole number"),
        ("#" * (MAX_FILE + 1), f"at most {MAX_FILE} bytes"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(BadInput) as error:
        parse_rules(text.encode())
    assert cause in str(error.value)


def test_what_is_inherited_follows_a_smaller_pack_or_hand():
    rules = parse_rules(b'base = "spar-pairs"\nranks = [7, 8, 9]\ncards = 1')
    assert (rules.without, rules.bonus, rules.run) == ((), ((7, 2),), 1)


def test_a_changed_preset_cannot_pass_for_the_preset():
    assert MEANT.title == "sipa (house rules)"
    assert parse_rules(b'name = "sipa"') == PRESETS["sipa"]


def test_loading_by_name_and_by_path(tmp_path):
    (tmp_path / "our rules.toml").write_text(FILE, encoding="utf-8")
    assert load_rules(str(tmp_path / "our rules.toml")) == MEANT
    assert load_rules(" Jeu de Carte") == PRESETS["jeu-de-carte"]
    for name, cause in [
        ("fapfab", "did you mean fapfap?"),
        ("", "lists the games"),
        (str(tmp_path / "absent.toml"), "cannot read the rules file"),
        (str(tmp_path), "cannot read the rules file"),
    ]:
        with pytest.raises(BadInput) as error:
            load_rules(name)
        assert cause in str(error.value)


@SEEDED
@given(games())
def test_any_game_survives_toml_and_json(rules):
    assert parse_rules(to_toml(rules).encode()) == rules
    assert Rules.from_json(json.loads(json.dumps(rules.to_json()))) == rules


ATOMS = [
    "1",
    "7",
    "-1",
    "1e3",
    "nan",
    "true",
    '""',
    '"A"',
    '"AS"',
    '"up"',
    "07:30:00",
    "2020-01-01",
]
VALUES = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{ {} = {} }}".format, st.sampled_from(["7", "A", "x", "a.b"]), inner)
    ),
    max_leaves=4,
)
LINES = st.builds("{} = {}".format, st.sampled_from(["base", "version", *OPTIONS]), VALUES)
SPLICED = st.builds(
    lambda at, noise: FILE.encode()[:at] + noise + FILE.encode()[at + 1 :],
    st.integers(0, len(FILE)),
    st.binary(max_size=4),
)


@settings(SEEDED, max_examples=500)
@given(st.binary() | SPLICED | st.lists(LINES, max_size=2).map(lambda x: "\n".join(x).encode()))
def test_only_bad_input_leaves_the_parser(data):
    with suppress(BadInput):
        rules = parse_rules(data)
        assert Rules.from_json(rules.to_json()) == rules


@pytest.mark.parametrize("name", PRESETS)
def test_the_printed_toml_is_the_game(name, capsys):
    assert run(["rules", name, "--toml"]) == 0
    assert parse_rules(capsys.readouterr().out.encode()) == PRESETS[name]
