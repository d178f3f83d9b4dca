"""Changes to a decoded value, steered by bytes, so that a fuzzer gets past the encoding."""

from copy import deepcopy

from spar_protocol.crypto.group import G, Q, write_point

_ODD = [
    *(None, True, 1.0, {}, "", "\x1b", "A" * 65, "::1%x", [], [[]], [None] * 8, b"", bytes(32)),
    *(-1, 0, 1, 2, 6, 7, 14, 47, 48, 256, 1001, 2**53 - 1, -(2**53) + 1, 2**63),
    *(bytes(33), bytes(64), Q.to_bytes(32), (Q - 1).to_bytes(32), write_point(G)),
]


def _places(holder):
    for index, item in enumerate(holder):
        yield holder, index
        if isinstance(item, list):
            yield from _places(item)


def mutate(value, script):
    """Each four bytes pick a place, a change and its argument."""
    root = [deepcopy(value)]
    for at in range(0, min(len(script), 24) - 3, 4):
        high, low, change, argument = script[at : at + 4]
        places = list(_places(root))
        holder, index = places[(high << 8 | low) % len(places)]
        other, other_index = places[argument % len(places)]
        item = holder[index]
        match change % 6:
            case 0:
                holder[index] = deepcopy(_ODD[argument % len(_ODD)])
            case 1:
                holder[index] = deepcopy(other[other_index])
            case 2 if holder is not root:
                del holder[index]
            case 3 if holder is not root:
                holder.insert(index, deepcopy(item))
            case 4 if item and isinstance(item, bytes):
                # In a point's first byte this gives its negative, which makes sums cancel.
                flipped = bytearray(item)
                flipped[argument // 2 % len(item) * (argument % 2)] ^= 1
                holder[index] = bytes(flipped)
            case _:
                holder[index] = argument
    return root[0]
