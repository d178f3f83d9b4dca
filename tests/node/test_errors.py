"""Several errors at once: the gravest is raised, and none is lost."""

import pytest
import trio

from spar_clients.cli.advice import report
from spar_node import Home, Player, StorageError, Unreachable, errors_in, open_table
from spar_node.errors import ungrouped
from spar_node.net.door import Door
from spar_protocol import PRESETS, BadInput


def raised_by(*errors):
    with pytest.raises(BaseException) as raised, ungrouped():
        raise BaseExceptionGroup("outer", [errors[0], BaseExceptionGroup("inner", errors)])
    return raised.value


def test_the_gravest_leaves_with_the_others_however_often_it_is_grouped():
    errors = [KeyboardInterrupt(), ValueError(), StorageError(), Unreachable()]
    for count in range(1, 5):
        gravest = raised_by(*reversed(errors[-count:]))
        assert gravest is errors[-count]
        assert errors_in(raised_by(gravest)) == errors[-count:]


def test_an_error_that_two_tasks_met_is_one_and_keeps_its_cause():
    first, cause = StorageError(path="a"), OSError()
    first.__cause__ = cause
    assert errors_in(raised_by(first, StorageError(path="a"))) == [first]
    assert first.__cause__ is cause


def test_an_error_that_ctrl_c_overtakes_is_kept():
    interrupt = KeyboardInterrupt()
    interrupt.__context__ = ExceptionGroup("", [lost := StorageError(), KeyError()])
    lost.__context__ = BadInput()  # which it was raised to replace
    assert errors_in(interrupt) == [interrupt, lost]


async def test_a_node_loses_neither_of_two_errors(monkeypatch, tmp_path):
    async def serve(door):
        try:
            await trio.sleep_forever()
        finally:
            raise StorageError

    class Failing(Player):
        async def choose(self, view):
            raise AssertionError

        def notice(self, event):
            raise Unreachable

    monkeypatch.setattr(Door, "serve", serve)
    where = {"listen": "127.0.0.1:0", "announce": False, "home": Home(tmp_path)}
    with pytest.raises(StorageError) as raised:
        await open_table(Failing(), players=2, rules=PRESETS["spar"], name="Ama", **where)
    assert list(map(type, errors_in(raised.value))) == [StorageError, Unreachable]


def test_the_command_tells_each_error_and_then_raises_a_bug(capsys):
    errors = [Unreachable("no table"), StorageError("no disk")]
    assert report(raised_by(*errors), json=True) == 3
    out, err = capsys.readouterr()
    assert err == "spar: no disk\nspar: no table\n"
    assert out.count('"event":"error"') == 2
    assert report(raised_by(KeyboardInterrupt(), StorageError("no disk")), json=False) == 130
    with pytest.raises(KeyError):
        report(raised_by(Unreachable("no table"), KeyError()), json=False)
    assert capsys.readouterr().err == "spar: no disk\nspar: no table\n"
