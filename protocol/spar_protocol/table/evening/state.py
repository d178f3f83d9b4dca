"""What a node carries from each table of an evening to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spar_protocol import limits


@dataclass
class Evening:
    stays: bool = False
    """Whether our player wants company: keeps the door, and takes part in changing the game."""
    wrong_guesses: set[bytes] = field(default_factory=set)
    """The door adds to them, and each table's `Sitting` writes them down and passes them on."""

    @property
    def door_is_closed(self) -> bool:
        return len(self.wrong_guesses) >= limits.GUESSES_PER_CODE

    def count(self, guesses: Iterable[bytes]) -> None:
        for guess in sorted(guesses):
            if not self.door_is_closed:
                self.wrong_guesses.add(guess)
