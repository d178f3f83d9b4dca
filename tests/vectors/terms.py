"""Terms that are sound, and terms with one flaw."""

from spar_clients.conformance.forgeries import changed
from spar_clients.conformance.rehearsal import Rehearsal
from spar_protocol import PRESETS
from spar_protocol.crypto.hashing import digest
from spar_protocol.encoding import pack, unpack


def terms():
    plain = unpack(Rehearsal(PRESETS["spar"], 3).terms.encoded)
    staked = unpack(Rehearsal(PRESETS["fapfap"], 2, stake=50, hands=10).terms.encoded)

    def put(*path, value, into=plain):
        return changed(into, path, lambda _: value)

    for slug, sound in {
        "plain": plain,
        "stake-with-a-debt": put(6, 0, 3, value=-100, into=staked),
        "agreed-dealer": put(5, value=2),
        "bot": put(6, 2, 4, value=0),
        "longest-name": put(6, 0, 0, value="\U0001f0a1" * 24),
        "names-alike": put(6, 0, 0, value="KOFI"),
    }.items():
        expect = {"valid": True, "table": digest("table", pack(sound))}
        yield slug, "TERMS-4", "terms", {"bytes": pack(sound)}, expect
    for requirement, flawed in {
        "TERMS-1": {
            "version-2": put(0, value=2),
            "extra-field": [*plain, None],
            "stake-without-hands": put(2, value=5),
            "hands-without-stake": put(3, value=5),
            "stake-too-big": put(2, value=1_000_001, into=staked),
            "too-many-hands": put(3, value=1001, into=staked),
            "no-time": put(4, value=0),
            "dealer-not-seated": put(5, value=3),
            "one-member": put(6, value=plain[6][:1]),
            "pack-too-small": put(1, 1, value=[6, 7, 14]),
            "ranks-out-of-order": put(1, 1, value=plain[1][1][::-1]),
            "bonus-out-of-order": put(1, 9, value=plain[1][9][::-1]),
            "unknown-direction": put(1, 4, value="left"),
            "nonce-as-string": put(6, 0, 2, value="n" * 32),
            "small-order-key": put(6, 0, 1, value=b"\x01" + bytes(31)),
            "already-won": put(6, 0, 3, value=10),
            "debt-without-stake": put(6, 0, 3, value=-1),
            "own-runner": put(6, 1, 4, value=1),
            "runner-not-seated": put(6, 1, 4, value=3),
        },
        "TERMS-2": {
            "name-twice": put(6, 0, 0, value="Kofi"),
            "key-twice": put(6, 0, 1, value=plain[6][1][1]),
        },
        "TERMS-3": {
            f"name-{slug}": put(6, 0, 0, value=name)
            for slug, name in {
                "empty": "",
                "too-long": "a" * 25,
                "with-escape": "A\x1b[2Jma",
                "with-newline": "A\nma",
                "with-direction-mark": "A\u202ema",
                "with-invisible-filler": "Ama\u115f",
                "ending-in-space": "Ama ",
            }.items()
        },
    }.items():
        for slug, value in flawed.items():
            yield slug, requirement, "terms", {"bytes": pack(value)}, {"valid": False}
