"""Nothing leaves the public surface, and nothing joins it by accident."""

import json

import pytest

from tests.surface import ADDITIONS, RELEASED, additions, surface

SURFACE = surface()


def test_all_that_release_1_offered_can_be_called_as_before():
    for name, before in RELEASED.items():
        now = SURFACE[name]
        if name.split()[0] == "spar":
            assert set(before) <= set(now), name
            continue
        assert len(now) >= len(before), name
        assert all(new in (old, old + "?") for old, new in zip(before, now, strict=False)), name
        is_class = name.count(".") == 1 and name.split(".")[1][0].isupper()
        assert is_class or all(added.endswith("?") for added in now[len(before) :]), name


def test_every_addition_is_written_down():
    assert additions() == json.loads(ADDITIONS.read_text()), "if meant: python -m tests.surface"


@pytest.mark.parametrize("command", [name for name in SURFACE if name.startswith("spar ")])
def test_every_command_takes_json(command):
    assert command in ("spar bot", "spar expert") or "--json" in SURFACE[command]
