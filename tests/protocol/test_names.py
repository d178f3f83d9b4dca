import pytest

from spar_protocol import BadInput
from spar_protocol.names import check_name, likeness, tidy_name


@pytest.mark.parametrize(
    "mark", "\x1b\n\u202e\u200b\u034f\u115f\u1160\uffa0\u17b4\u180b\u2800\ufe0f"
)
def test_an_invisible_mark_makes_no_second_ama(mark):
    try:
        name = check_name(f"Ama{mark}")
    except BadInput as error:
        assert error.code == "name-has-unsafe-characters"
    else:
        assert likeness(name) == likeness("AMA")


@pytest.mark.parametrize("name", ["Ɛsi", "Аня", "Kofi \u2764\ufe0f", "[bold]Yaw"])
def test_real_names_are_allowed(name):
    assert check_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("علی\u200cرضا", "علیرضا"),
        ("Ama 👩\u200d🍳", "Ama 👩🍳"),
        ("\u3000山田\u3000太郎\u3000", "山田 太郎"),
        ("\u202aKofi\xa0Annan\u202c\r\n", "Kofi Annan"),
        ("Kofi \u2764\ufe0f", "Kofi \u2764\ufe0f"),
        ("W" * 24 + "\u200b", "W" * 24),
    ],
)
def test_a_typed_name_is_tidied(typed, name):
    assert tidy_name(typed) == name


@pytest.mark.parametrize(
    "typed",
    ["", "\u3000", "\u200d \u1680", "\ufe0f", "a\x1b", "a\nb", "\u202eamA", "a" + "\u200b" * 200],
)
def test_a_typed_name_that_is_blank_or_unsafe_is_refused(typed):
    with pytest.raises(BadInput):
        tidy_name(typed)


def test_the_wire_tidies_nothing():
    assert check_name("\u3000") == "\u3000"
    with pytest.raises(BadInput):
        check_name("a\u200cb")
