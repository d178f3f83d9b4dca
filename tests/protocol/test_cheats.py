"""Each cheat is refused at the very message, and blamed on the right key."""

import io
import os

import pytest

from spar_clients.conformance.cheats import CHEATS, stage
from spar_protocol.table.log import Log
from spar_protocol.table.record import read_record
from spar_protocol.table.result import result_of


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_is_refused_as_it_is_tried(name, seats):
    cheat = CHEATS[name]
    table, sent = stage(cheat, seats)
    log = Log(table.terms, os.urandom)
    for message in (*table.messages, *sent[:-1]):
        assert log.add(message)
    assert log.status == "unfinished"

    assert log.add(sent[-1]) == []

    verdict = result_of(log)
    assert verdict.status == "cheated"
    assert verdict.cheat["fault"] == cheat.fault
    assert verdict.cheat["key"] == table.terms.members[-1].key.hex()
    assert verdict.cheat["step"] == sent[-1].step
    proof = table.record(*(message.frame for message in sent[:-1]), log.fault.evidence.frame)
    assert list(read_record(io.BytesIO(proof), os.urandom))[-1] == verdict
