import pytest

from spar_protocol import BadInput
from spar_protocol.names import check_name, likeness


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
