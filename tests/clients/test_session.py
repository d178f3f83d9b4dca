"""A screen that is no terminal can seat a person."""

import subprocess
import sys

import pytest

from spar_clients.session.person import Person
from spar_protocol import PRESETS, BadInput
from tests.clients.fake_table import NAMES, play_match


class Eager(Person):
    """A screen whose person plays the first legal card at once, or leaves."""

    def __init__(self, leaves=False):
        super().__init__(teach=True)
        self.leaves, self.lessons = leaves, []

    def on_event(self, event):
        pass

    def on_hint(self, view, card):
        pass

    def on_question(self, question):
        self.lessons.append(question.lesson)

    def on_change(self):
        if self.question and self.leaves:
            self.leave()
        elif self.question:
            view = self.question.view
            for unfit in (True, int(view.legal[0]), view.unseen[0]):
                with pytest.raises(BadInput):
                    self.answer(unfit)
            self.answer(view.legal[0])


async def test_a_match_through_state_and_answers_alone():
    person = Eager()
    result = await play_match(person, PRESETS["spar"], NAMES[:3])
    assert result.status == "finished"
    assert person.state.totals == result.totals
    assert person.lessons[0].topic == "lead"
    with pytest.raises(BadInput):
        person.answer(True)


async def test_leaving():
    assert (await play_match(Eager(leaves=True), PRESETS["spar"], NAMES[:3])).status == "left"


def test_a_session_loads_no_terminal():
    check = (
        "import sys, spar_clients.session.person, spar_clients.session.seating; "
        "sys.exit(bool({'rich', 'typer', 'spar_clients.terminal'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", check], timeout=60).returncode == 0
