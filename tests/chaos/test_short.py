"""Short forms of the trials that `make chaos` runs in full."""

import shutil
import sys

import pytest

from tests.chaos import phone
from tests.chaos.desertion import lose_one_of_four
from tests.chaos.endurance import endure
from tests.chaos.evening import spend_an_evening
from tests.chaos.kills import kill_and_resume
from tests.chaos.lan import why_not
from tests.chaos.phones import play_a_match
from tests.chaos.processes import SMALL_GAME
from tests.chaos.prying import pry
from tests.chaos.siege import ATTACKS, besiege
from tests.chaos.weather import play_through

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they read /proc")


def test_kills_lose_no_match(tmp_path):
    assert kill_and_resume(tmp_path, kills=4, hands=4)["kills"] >= 4


def test_three_play_on_after_a_kill_and_the_fourth_comes_back(tmp_path):
    assert lose_one_of_four(tmp_path)["tables"] >= 3


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_a_whole_evening_by_keyboard(tmp_path):
    assert spend_an_evening(tmp_path)["tables"] >= 7


def test_a_besieged_node_plays_on_in_bounded_memory(tmp_path):
    figures = besiege(tmp_path, warm_up=0, hands_each=1, game=SMALL_GAME)
    assert all(figures[attack]["rounds"] for attack in ATTACKS)
    assert 0 < figures[ATTACKS[-1]]["peak MB"] < 150


def test_memory_stays_flat(tmp_path):
    first, *_, last, verify = endure(tmp_path, hands=16, players=2, baseline=False).values()
    assert last["MB"] < first["MB"] + 5
    assert verify["peak MB"] < 150


def test_a_match_finishes_through_loss_a_partition_and_a_blocked_pair(tmp_path):
    if why_not() or not shutil.which("nft"):
        pytest.skip(why_not() or "needs nftables")
    terms = ("--rules", SMALL_GAME, "--target", 1)
    figures = play_through(tmp_path, loss=5, partition=2, blocked=True, terms=terms)
    assert figures["dropped"]


@pytest.fixture
def phones():
    if obstacle := phone.why_not():
        pytest.skip(obstacle)


def test_two_phones_a_terminal_and_a_bot_save_the_same_record(tmp_path, phones):
    assert play_a_match(tmp_path, SMALL_GAME, ("--stake", 1, "--hands", 1))["hands"] == 1


def test_the_node_that_serves_a_guest_cannot_tell_its_cards(tmp_path, phones):
    assert pry(tmp_path)["values tried"] > 100
