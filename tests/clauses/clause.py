"""What a row of a table is made of."""

from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """A mutant of the guest's node: `new` for `old`, in clients/web/node/FILE.ts."""

    file: str
    old: str
    new: str


class Unbound(NamedTuple):
    """The clause does not bind this node: it is for an opener, say, or for version 1."""

    why: str


class Covered(NamedTuple):
    """This node cannot lack only that clause, since another check refuses the same input."""

    why: str


@dataclass(frozen=True)
class Clause:
    requirement: str
    says: str
    case: str
    """The id of a case that cites the requirement, and that the mutants must fail."""
    python: object
    """One of `mutating`'s mutants, a list of them to plant together, or why there is none."""
    guest: Edit | list[Edit] | Unbound | Covered
    guest_case: str | None = None
    """If the guest meets neither `case` nor its twin for version 2."""

    def changes(self, node):
        mutant = getattr(self, node)
        if isinstance(mutant, Unbound | Covered):
            return []
        return mutant if isinstance(mutant, list) else [mutant]

    def __str__(self):
        return f"{self.requirement} {self.says}"
