"""Version 1 (specs/messages.md). A table is a chain of steps, in this order:

    agree, lot                                     once
    commit, shuffle (a step each), cut, deal       for each hand
    play (a step each), ack                        for each trick
    open                                           after the hand, unless discards are face down

Each step is one class, which says who speaks, what they send, how that is checked, and which
step follows. Nothing else in the protocol or the node knows one kind from another.
"""

from spar_protocol.match.version import Version
from spar_protocol.versions.v1 import terms
from spar_protocol.versions.v1.dealing import Commit, Cut, Deal, ShuffleDeck
from spar_protocol.versions.v1.lot import Agree, Lot
from spar_protocol.versions.v1.playing import Ack, Open, PlayCard
from spar_protocol.wire.frames import Addresses, Fork, Head
from spar_protocol.wire.signed import Again, Goodbye, Message

_STEPS = Agree(), Lot(), Commit(), ShuffleDeck(), Cut(), Deal(), PlayCard(), Ack(), Open()

V1 = Version(
    number=1,
    steps={step.kind: step for step in _STEPS},
    frames=(Message, Goodbye, Fork, Again, Head, Addresses),
    window=16,
    goes_on=False,
    check_draft=terms.check_draft,
    write_terms=terms.write_terms,
    read_terms=terms.read_terms,
    terms_fields=terms.FIELDS,
)
