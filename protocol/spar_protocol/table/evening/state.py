"""What a node carries from each table of an evening to the next."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from spar_protocol import limits

MAX_DECLINED = 32


@dataclass
class Evening:
    stays: bool = False
    """Whether our player wants company: keeps the door, and takes part in changing the game."""
    wrong_guesses: set[bytes] = field(default_factory=set)
    """The door adds to them, and each table's `Sitting` writes them down and passes them on."""
    declined: deque[tuple[bytes, bytes]] = field(default_factory=lambda: deque(maxlen=MAX_DECLINED))
    """Keys and nonces. A caller may not hear its no until the next table has begun."""

    @property
    def door_is_closed(self) -> bool:
        return len(self.wrong_guesses) >= limits.GUESSES_PER_CODE

    def count(self, guesses: Iterable[bytes]) -> None:
        for guess in sorted(guesses):
            if not self.door_is_closed:
                self.wrong_guesses.add(guess)
