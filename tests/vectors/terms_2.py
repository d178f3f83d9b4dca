"""Version 2's terms, written out as the text has them: sound, and with one flaw."""

from spar_clients.conformance.forgeries import changed
from spar_protocol.crypto.hashing import digest
from spar_protocol.crypto.signing import Signer
from spar_protocol.encoding import pack

GAME = [
    ["bonus", [[6, 3], [7, 2]]],
    ["cards", 5],
    ["direction", "clockwise"],
    ["discards", "up"],
    ["first_card", "next"],
    ["name", "house"],
    ["next_dealer", "winner"],
    ["ranks", [6, 7, 8, 9, 10, 11, 12, 13, 14]],
    ["run", 1],
    ["scoring", "last-trick"],
    ["target", 10],
    ["without", []],
]


def _key(number):
    return Signer(bytes([number]) * 32).key


def _gone(number):
    return [f"Guest {number}", _key(number), bytes([7]) * 32, -15, 1, 1]


def terms():
    members = [[name, _key(n), bytes([n]) * 32, 0, None] for n, name in enumerate(("Ama", "Kofi"))]
    plain = [2, GAME, 0, 0, 600, None, members, "vote", 60, "pot", None]
    staked = [2, GAME, 5, 10, *plain[4:]]
    child = [*staked[:10], [bytes([7]) * 32, 9, bytes([8]) * 32, 12, [_gone(2)]]]

    def put(*path, value, into=plain):
        return changed(into, path, lambda _: value)

    def parent(*path, value):
        return put(10, *path, value=value, into=child)

    points = put(9, value="points", into=staked)
    for slug, requirement, sound in [
        ("plain", "TERMS-5", plain),
        ("wait", "TERMS-6", put(7, value="wait")),
        ("longest-patience", "TERMS-6", put(8, value=600)),
        ("points", "TERMS-6", points),
        ("open-ended", "TERMS-6", put(3, value=0, into=staked)),
        ("deepest-debt", "TERMS-1", put(6, 0, 3, value=-(2**50), into=staked)),
        ("successor", "TERMS-6", child),
        ("member-who-came-back", "TERMS-6", parent(4, 0, 1, value=_key(1))),
        ("most-departures", "TERMS-6", parent(4, value=[_gone(n) for n in range(2, 34)])),
    ]:
        expect = {"valid": True, "table": digest("table", pack(sound))}
        yield slug, requirement, "terms", {"bytes": pack(sound)}, expect
    for requirement, flawed in {
        "TERMS-1": {
            "version-1": put(0, value=1),
            "version-900": put(0, value=900),
            "fields-of-version-1": plain[:7],
            "extra-field": [*plain, None],
            "hands-without-stake": put(3, value=5),
            "stake-too-big": put(2, value=1_000_001, into=staked),
            "too-many-hands": put(3, value=1001, into=staked),
            "debt-too-deep": put(6, 0, 3, value=-(2**50) - 1, into=staked),
            "dealer-not-seated": put(5, value=2),
            "one-member": put(6, value=members[:1]),
            "already-won": put(6, 0, 3, value=10),
            "own-runner": put(6, 1, 4, value=1),
        },
        "TERMS-2": {
            "name-twice": put(6, 0, 0, value="Kofi"),
            "key-twice": put(6, 0, 1, value=_key(1)),
        },
        "TERMS-3": {
            "name-with-escape": put(6, 0, 0, value="A\x1b[2Jma"),
            "gone-name-with-escape": parent(4, 0, 0, value="A\x1b[2Jma"),
        },
        "TERMS-5": {
            "unknown-option": put(1, value=[*GAME[:11], ["trumps", "none"], GAME[11]]),
            "option-missing": put(1, value=GAME[:11]),
            "option-twice": put(1, value=[*GAME, GAME[11]]),
            "options-out-of-order": put(1, value=GAME[::-1]),
            "options-without-names": put(1, value=[value for _, value in GAME]),
            "option-name-as-binary": put(1, 0, 0, value=b"bonus"),
            "unknown-direction": put(1, 2, 1, value="left"),
        },
        "TERMS-6": {
            "unknown-absence": put(7, value="forfeit"),
            "no-patience": put(8, value=0),
            "patience-over-the-timeout": put(8, value=601),
            "unknown-payout": put(9, value="double", into=staked),
            "parent-cut-short": put(10, value=child[10][:4]),
            "parent-with-a-short-id": parent(0, value=bytes(31)),
            "parent-with-too-many-hands": parent(3, value=1001),
            "key-gone-twice": parent(4, value=[_gone(2), ["Other", *_gone(2)[1:]]]),
            "too-many-departures": parent(4, value=[_gone(n) for n in range(2, 35)]),
            "gone-key-of-small-order": parent(4, 0, 1, value=b"\x01" + bytes(31)),
            "carried-twice": parent(4, 0, 4, value=2),
            "welcome-twice": parent(4, 0, 5, value=2),
        },
        "RULE-28": {
            "points-without-a-stake": put(9, value="points"),
            "points-with-every-trick": put(1, 9, 1, value="every-trick", into=points),
        },
    }.items():
        for slug, value in flawed.items():
            yield slug, requirement, "terms", {"bytes": pack(value)}, {"valid": False}
