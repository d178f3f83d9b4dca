"""Version 2's terms, written out as the text has them: sound, and with one flaw."""

from tests.vectors.terms import key, put, shared, vectors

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


def _gone(number):
    return [f"Guest {number}", key(number), bytes([7]) * 32, -15, 1, 1]


def terms():
    members = [[name, key(n), bytes([n]) * 32, 0, None] for n, name in enumerate(("Ama", "Kofi"))]
    plain = [2, GAME, 0, 0, 600, None, members, "vote", 60, "pot", None]
    staked = [2, GAME, 5, 10, *plain[4:]]
    child = [*staked[:10], [bytes([7]) * 32, 9, bytes([8]) * 32, 12, [_gone(2)]]]

    def parent(*path, value):
        return put(child, 10, *path, value=value)

    points = put(staked, 9, value="points")
    sound = {
        "TERMS-5 TERMS-4": {"plain": plain},
        "TERMS-1": {"deepest-debt": put(staked, 6, 0, 3, value=-(2**50))},
        "TERMS-6": {
            "wait": put(plain, 7, value="wait"),
            "longest-patience": put(plain, 8, value=600),
            "points": points,
            "open-ended": put(staked, 3, value=0),
            "successor": child,
            "member-who-came-back": parent(4, 0, 1, value=key(1)),
            "most-departures": parent(4, value=[_gone(n) for n in range(2, 34)]),
        },
    }
    flawed = {
        "TERMS-1": {
            "version-1": put(plain, 0, value=1),
            "version-900": put(plain, 0, value=900),
            "fields-of-version-1": plain[:7],
        },
        "TERMS-3 TERMS-6": {
            "gone-name-with-escape": parent(4, 0, 0, value="A\x1b[2Jma"),
        },
        "TERMS-5": {
            "unknown-option": put(plain, 1, value=[*GAME[:11], ["trumps", "none"], GAME[11]]),
            "option-missing": put(plain, 1, value=GAME[:11]),
            "option-twice": put(plain, 1, value=[*GAME, GAME[11]]),
            "options-out-of-order": put(plain, 1, value=GAME[::-1]),
            "options-without-names": put(plain, 1, value=[value for _, value in GAME]),
            "option-name-as-binary": put(plain, 1, 0, 0, value=b"bonus"),
            "unknown-direction": put(plain, 1, 2, 1, value="left"),
        },
        "TERMS-6": {
            "unknown-absence": put(plain, 7, value="forfeit"),
            "no-patience": put(plain, 8, value=0),
            "patience-over-the-timeout": put(plain, 8, value=601),
            "unknown-payout": put(staked, 9, value="double"),
            "parent-cut-short": put(plain, 10, value=child[10][:4]),
            "parent-with-a-short-id": parent(0, value=bytes(31)),
            "parent-with-too-many-hands": parent(3, value=1001),
            "parent-with-a-negative-step": parent(1, value=-1),
            "parent-with-a-short-prev": parent(2, value=bytes(31)),
            "gone-from-a-short-id": parent(4, 0, 2, value=bytes(31)),
            "gone-total-as-text": parent(4, 0, 3, value="0"),
            "patience-over-the-timeout-with-wait": put(put(plain, 7, value="wait"), 8, value=601),
            "key-gone-twice": parent(4, value=[_gone(2), ["Other", *_gone(2)[1:]]]),
            "too-many-departures": parent(4, value=[_gone(n) for n in range(2, 35)]),
            "gone-key-of-small-order": parent(4, 0, 1, value=b"\x01" + bytes(31)),
            "carried-twice": parent(4, 0, 4, value=2),
            "welcome-twice": parent(4, 0, 5, value=2),
        },
        "RULE-28": {
            "points-without-a-stake": put(plain, 9, value="points"),
            "points-with-every-trick": put(points, 1, 9, 1, value="every-trick"),
        },
    }
    yield from vectors(sound, flawed)
    yield from shared(plain, staked, lambda game: sorted(map(list, game.items())), 2**50)
