"""What a seat can sign, and which two signatures prove it a liar."""

from functools import cache
from itertools import permutations
from typing import NamedTuple

from tests.model.table import ACK, Log, extends, show_log

MESSAGE = "message"
DROP = "drop"
KEEP = "keep"
GOODBYE = "goodbye"


class Statement(NamedTuple):
    kind: str
    seat: int
    prev: Log
    target: int = -1  # Of a drop or a keep.
    mark: str = ""  # Of a message, or of the message in a keep.
    spoken: bool = False  # Of a goodbye.
    named_drops: tuple[tuple[Log, int], ...] = ()  # Of a goodbye: each one's prev and target.
    names_every_drop: bool = False  # Of a liar's goodbye.

    def __str__(self):
        return f"{self.seat}'s {self.content()}"

    def content(self):
        what = {
            MESSAGE: "ack" if self.mark == ACK else f"card {self.mark}",
            DROP: f"drop({self.target})",
            KEEP: f"keep({self.target})",
            GOODBYE: "goodbye, having spoken," if self.spoken else "goodbye",
        }[self.kind]
        return f"{what} at {show_log(self.prev)}"


def stands_in(goodbye, prev):
    """Whether the goodbye takes the place of a message that its seat owes at `prev`."""
    return extends(prev, goodbye.prev) and not (goodbye.spoken and prev == goodbye.prev)


def names_drop(goodbye, prev, target):
    return goodbye.names_every_drop or (prev, target) in goodbye.named_drops


def contradict(rules, first, second):
    """Whether two different statements by one seat are a proof. Try both orders."""
    kinds = first.kind, second.kind
    if kinds == (GOODBYE, MESSAGE):
        return stands_in(first, second.prev)
    if kinds == (GOODBYE, DROP):
        return rules.goodbye_names_drops and not names_drop(first, second.prev, second.target)
    if first.prev != second.prev:
        return False
    if kinds == (DROP, KEEP):
        return rules.both_ballots_are_proof and first.target == second.target
    if kinds == (DROP, DROP):
        return rules.two_drops_are_proof
    return kinds == (MESSAGE, MESSAGE)


@cache
def find_proof(rules, statements):
    for first, second in permutations(sorted(statements), 2):
        if first.seat == second.seat and contradict(rules, first, second):
            return first, second
    return None
