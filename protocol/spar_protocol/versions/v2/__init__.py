"""Version 2 (specs/messages.md, specs/leaving.md): version 1's steps, for a table that goes on.

A seat's place in a step can be filled by its fold, or by the others' votes. From `deal` to `open`
the hand then goes on without that seat, and the table ends with it. In any other step nothing is
at stake, and the table ends at once.
"""

from spar_protocol.match.version import Version
from spar_protocol.versions.v1.dealing import Commit, ShuffleDeck
from spar_protocol.versions.v1.lot import Agree, Lot
from spar_protocol.versions.v2 import terms
from spar_protocol.versions.v2.steps import (
    Ante,
    CallingAck,
    ShortPlay,
    SkippableDeal,
    SkippableOpen,
)
from spar_protocol.wire.evening import Called, Decline, Guessed, Onward, Wish
from spar_protocol.wire.frames import Addresses, Fork, Head
from spar_protocol.wire.signed import Message
from spar_protocol.wire.voting import (
    Conflict,
    DropBallot,
    Fold,
    KeepBallot,
)

_STEPS = (
    *(Agree(), Lot(), Commit(), ShuffleDeck(), Ante()),
    *(SkippableDeal(), ShortPlay(), CallingAck(), SkippableOpen()),
)

V2 = Version(
    number=2,
    steps={step.kind: step for step in _STEPS},
    frames=(
        *(Message, Fork, Head, Addresses),
        *(Fold, DropBallot, KeepBallot, Conflict),
        *(Onward, Wish, Called, Decline, Guessed),
    ),
    window=80,  # a whole hand: a seat that is out can be that far behind
    goes_on=True,
    check_draft=terms.check_draft,
    write_terms=terms.write_terms,
    read_terms=terms.read_terms,
    terms_fields=terms.FIELDS,
    write_change=terms.write_change,
    with_change=terms.with_change,
)
