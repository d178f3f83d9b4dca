"""The generator of specs/vectors/. `make vectors` runs it; rules*.json are not generated."""

import json

from spar_protocol.versions.v1 import V1
from spar_protocol.versions.v2 import V2
from tests.vectors import games, handshake, primitives, proofs, records, records_2, terms, terms_2
from tests.vectors.damaged import damaged
from tests.vectors.logs import logs

ALSO = {
    "records/cheat/share-for-the-stock": "STEP-7",
    "records/cheat/revoke-identity": "CRYPTO-12",
    "records/ending/goodbye": "FAULT-7",
    "records/ending/goodbye-after-losing": "FAULT-7",
    "records/ending/last-ack-withheld": "FAULT-7",
    "records-2/cheat/share-for-the-stock": "STEP-7",
    "records-2/cheat/revoke-identity": "CRYPTO-12",
    "records-2/cheat/spares-a-seat-that-is-out": "FAULT-7",
    "records-2/match/fold": "MSG-2",
    "records-2/unsettled/all-fold-in-deal": "RULE-36",
    "records-2/conflict/fold-and-a-later-message": "REC-4",
    "records-2/out/fold-in-lot": "FAULT-7",
    "records-2/call/last-hand": "FAULT-7",
    "records-2/call/all-let-someone-in": "FAULT-7",
    "records-2/unsettled/last-ack-withheld": "FAULT-8",
    "records-2/damaged/message-after-a-complete-drop": "REC-2",
    "records-2/damaged/fold-twice": "REC-2",
    "records-2/damaged/drop-twice": "REC-2",
}
"""Further requirements that a vector is the case for."""


def with_the_shared(own, version):
    """A version's own records, and then those of either version that it does not have yet."""
    vectors = {slug: rest for slug, *rest in own()}
    for slug, requirement, record, expect in (*damaged(version), *logs(version)):
        vectors.setdefault(slug, (requirement, "record", {"record": record}, expect))
    return [(slug, *rest) for slug, rest in vectors.items()]


FILES = {
    "games": games.games,
    "deal": primitives.deal,
    "encoding": primitives.encoding,
    "cryptography": primitives.cryptography,
    "spake2": primitives.spake2,
    "handshake": handshake.handshake,
    "names": handshake.names,
    "proofs": proofs.proofs,
    "terms": terms.terms,
    "records": lambda: with_the_shared(records.records, V1),
    "terms-2": terms_2.terms,
    "records-2": lambda: with_the_shared(records_2.records, V2),
}


def text_of(name):
    lines = []
    for slug, cited, op, given, expect, *trace in FILES[name]():
        requirement, *also = f"{cited} {ALSO.get(f'{name}/{slug}', '')}".split()
        vector = {"id": f"{name}/{slug}", "requirement": requirement}
        vector |= ({"also": also} if also else {}) | {"op": op, "expect": expect}
        vector |= {"trace": trace[0]} if trace else {}
        lines.append(json.dumps(vector | {"input": given}, default=bytes.hex))
    return "[\n" + ",\n".join(lines) + "\n]\n"
