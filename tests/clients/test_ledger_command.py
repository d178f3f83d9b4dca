"""`spar ledger`, the money in `spar history`, and the summary that ends an evening."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from spar_clients.reading.moments import read_moment
from spar_clients.session.settling import settlement
from spar_clients.text.ledger import summary
from spar_node import Home, read_ledger
from spar_node.store.home import remember, save_record
from spar_protocol import BadInput, Malformed
from spar_protocol.table.result import result_of
from tests.chaos.processes import PATIENCE
from tests.clients.evenings import TRIO, Among, added, key
from tests.clients.test_ledger import RELEASE_1
from tests.test_released_formats import FIXTURES


def keep(table, hours_ago=0):
    """In our own data folder, as a node would."""
    result = save_record(Home(), table.terms, 0, [table.record()], result_of(table.log))
    if hours_ago:
        path = Path(result.record).with_suffix(".json")
        stored = json.loads(path.read_text())
        stored["table"]["when"] = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
        path.write_text(json.dumps(stored))
    return result


def one_hand(people=TRIO, seed=0, **terms):
    return Among(people, seed, hands=1, **terms).on()


def test_own_tables_of_the_last_12_hours_or_those_named(command, tmp_path):
    assert "You have no table since" in command("ledger").out
    tonight, earlier, theirs = one_hand(), one_hand(seed=1), one_hand(("Kofi", "Yaw"))
    keep(tonight, 11)
    keep(earlier, 13)
    for arguments, tables in [
        ((), [tonight]),
        (("--since", "2d"), [earlier, tonight]),
        (("--since", "all"), [earlier, tonight]),
        (("--since", "1h"), []),
        ((earlier.id[:8],), [earlier]),
        ((Home().path, tonight.id), [earlier, tonight]),
        ((theirs.save(tmp_path), "--since", "12h"), [theirs, tonight]),
    ]:
        ran = command("ledger", *arguments, "--json")
        [line] = ran.lines
        assert (ran.status, line["event"], line["unsettled"]) == (0, "result", [])
        assert line["balances"] == added(*(each.won() for each in tables)), arguments
    winner = max(TRIO, key=tonight.won().get)
    losers = sorted(set(TRIO) - {winner}, key=key)
    debts = [{"from": loser, "to": winner, "amount": 5} for loser in losers]
    assert command("ledger", "--json").lines[0]["debts"] == debts
    assert f"2 payments settle up:\n  {losers[0]} owes {winner} 5." in command("ledger").out


def test_files_that_cannot_be_used_are_named(command, tmp_path):
    table = one_hand()
    sound, cut, stray = table.save(tmp_path), tmp_path / "cut.spar", tmp_path / "notes.txt"
    cut.write_bytes(table.record()[:-1])
    stray.write_text("Kofi owes me")
    forged = tmp_path / "forged.spar"
    forged.write_bytes(table.record()[:-1] + bytes([table.record()[-1] ^ 1]))
    ran = command("ledger", sound, cut, stray, forged, "--json")
    *errors, line = ran.lines
    assert (ran.status, line["balances"], line["skipped"]) == (1, table.won(), 3)
    for path, error in zip((cut, stray, forged), errors, strict=True):
        assert f"{path} is not a sound record" in error["message"]
    assert "1 file could not be used" in command("ledger", sound, cut).out
    with pytest.raises(Malformed):
        read_ledger([sound, cut])
    (tmp_path / "empty").mkdir()
    for wrong in (tmp_path / "gone.spar", tmp_path / "empty", "abc123"):
        ran = command("ledger", sound, wrong)
        assert (ran.status, ran.out, str(wrong) in ran.err) == (2, "", True)
    assert command("ledger", *[sound] * 501).status == 2


@pytest.mark.parametrize(
    "stray",
    [
        "",
        '{"version": 1, "table": {}}',
        '{"version": 2}',
        {"when": "soon"},
        {"when": "0001-01-01T00:00:00+09:00"},
        {"totals": {"Ama": "x"}},
        {"out": 3},
        {"stake": "5"},
    ],
)
def test_a_stray_file_in_the_data_folder_hides_no_table(stray, command):
    path = Path(keep(table := one_hand()).record)
    if isinstance(stray, dict):
        stored = json.loads(path.with_suffix(".json").read_text())
        stray = json.dumps(stored | {"table": stored["table"] | stray})
    path.with_name("stray.json").write_text(stray)
    for arguments, status in [(["history"], 0), (["ledger"], 1), (["ledger", table.id[:6]], 0)]:
        ran = command(*arguments)
        assert (ran.status, "stray.json" in ran.err, table.id[:8] in ran.out) == (
            status,
            True,
            True,
        )


def test_a_table_of_ours_that_lacks_its_record_or_its_line_of_history(command):
    tables = one_hand(), one_hand(seed=1)
    first, second = (Path(keep(each).record) for each in tables)
    first.with_suffix(".json").unlink()
    second.unlink()
    shutil.copytree(
        FIXTURES / "version-1/ama/tables", Home().path / "tables", copy_function=shutil.copy
    )
    [unfinished] = Home().unfinished()
    ran = command("ledger", "--json")
    assert (ran.status, str(second) in ran.err) == (1, True)
    assert (ran.lines[-1]["balances"], ran.lines[-1]["unrecorded"]) == (
        tables[0].won(),
        [unfinished],
    )
    assert f"spar resume {unfinished[:8]}" in command("ledger").out


def test_what_is_said_of_doubts_and_of_names(command, tmp_path):
    remember(Home(), Among(("Yaw", "Adwoa"), names=("Ama", "Adwoa")).terms.members)
    for table in (
        Among().until("play").goes(1, "voted").on(),
        Among(("Ama", "Kofi", "Yaw"), 1, ("Ama", "Kofi 2", "Esi"), after=Among(seed=9)).until(
            "play"
        ),
        Among(seed=2, stake=0, hands=0),
        Among(seed=3),
    ):
        table.save(tmp_path)
    out = command("ledger", tmp_path).out
    for said in (
        "Kofi was voted out, and has not acknowledged it",
        "has no result, so a stake of 5 is unsettled",
        "Kofi also played as Kofi 2, with the same key.",
        "shares a name with another key",
        "Ama: CAREFUL",
        "follows one whose record is not here",
        ", no stake",
        "not signed by all",
    ):
        assert said in out
    assert "cannot show whether" in command("ledger", RELEASE_1 / "only").out
    assert "signed, but then played again" in command("ledger", RELEASE_1 / "second-of-2").out
    found = replace(read_ledger([one_hand().save(tmp_path)]), fewest=False)
    assert "only for up to 16 people" in summary(found)[-1]


def test_since():
    now = datetime(2026, 12, 25, 1, 30).astimezone()
    for written, moment in {
        "90m": (25, 0, 0),
        "1.5 hours ago": (25, 0, 0),
        "2d": (23, 1, 30),
        "1w": (18, 1, 30),
        "19:30": (24, 19, 30),
        "0h15": (25, 0, 15),
        "Today": (25, 0, 0),
        "hier": (24, 0, 0),
        "2026-12-20": (20, 0, 0),
        "2026-12-20 19:05": (20, 19, 5),
    }.items():
        assert read_moment(written, now) == datetime(2026, 12, *moment).astimezone(), written
    assert read_moment("2026-12-20T19:05Z", now) == datetime(2026, 12, 20, 19, 5, tzinfo=UTC)
    for wrong in ("", "12", "-3h", "25:00", "2027-01-01", "9" * 30 + "d", "0001-01-01", "x" * 99):
        with pytest.raises(BadInput, match="--since"):
            read_moment(wrong, now)


def test_history_tells_money_from_points_and_its_rows_add_up(command):
    first = Among().until("commit", hand=2).folds(2)
    later = one_hand(TRIO[:2], 1, carried=first.won(), after=first)
    for table in (first, later, Among(stake=0, hands=0).on()):
        keep(table)
    lines = command("history", "--json").lines
    assert [each["won"] for each in lines] == [first.won(), later.won(), None]
    carried = {person: first.won()[person] for person in later.people}
    assert lines[1]["totals"] == lines[1]["balances"] == added(carried, later.won())
    rows = [row for row in command("history").out.splitlines() if "stake" in row]
    assert [row.split()[0] for row in rows] == ["money", "money", "points,"]
    assert all(f"{person} {won:+}" in rows[1] for person, won in later.won().items())


def test_release_1s_history_adds_up_too(command):
    shutil.copytree(RELEASE_1 / "second-of-2", Home().path, dirs_exist_ok=True)
    first, second = command("history", "--json").lines
    assert (first["totals"]["Ama"], second["totals"]["Ama"]) == (40, 10)
    assert added(first["won"], second["won"]) == {"Ama": 10, "Kofi": 0, "Esi": -10}
    os.remove(second["record"])
    assert "unknown without the record" in command("history").out


def test_an_evening_is_the_tables_that_are_linked():
    keep(one_hand(seed=9))
    first = one_hand()
    assert settlement(keep(first), Home()) is None
    without_us = Among(TRIO[1:], 1, after=first)
    back = Among(seed=2, after=without_us, back={"Ama": (first, 0)}, stake=0, hands=0).until("lot")
    assert settlement(keep(back), Home()).ledger.balances == first.won()
    last = one_hand(seed=3, after=back)
    found = settlement(keep(last), Home())
    assert (found.ledger.balances, found.skipped) == (added(first.won(), last.won()), [])
    assert settlement(keep(Among(stake=0, hands=0)), Home()) is None
    voted = Among(seed=4).until("play").goes(1, "voted").on()
    assert settlement(keep(voted), Home()).ledger.unsettled


@pytest.mark.parametrize("for_a_script", [False, True])
def test_the_summary_ends_an_evening(for_a_script, command):
    keep(one_hand())
    options = ["--stake", "5", "--hands", "1", "--name", "Yaw", *["--json"] * for_a_script]
    ran = subprocess.run(
        [sys.executable, "-m", "spar_clients", "play", *options],
        input="1\n" * 5 + "y\n" + "1\n" * 5 + "n\n",
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=True,
    )
    _, first, second = (each["table"] for each in Home().history())
    said = ran.stderr if for_a_script else ran.stdout
    assert said.endswith("that you sat at:\n" + command("ledger", first, second).out)
    if for_a_script:
        assert json.loads(ran.stdout.splitlines()[-1])["table"] == second
