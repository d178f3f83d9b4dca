"""A player that stands in front of another, and passes on every call."""

from collections.abc import Callable

from spar_clients.bots.seat import check_cost
from spar_node import ComeBack, Offer, PlayAgain, Player, Returning, Silence
from spar_protocol import Card, Event, View


class Watched(Player):
    """A player whose events also go to `watch`, which may hold one back by returning False.

    Terms under which one hand could cost more than `max_stake` are not put to it.
    """

    def __init__(
        self, inner: Player, watch: Callable[[Event], bool | None], max_stake: int | None = None
    ) -> None:
        self._inner, self._watch, self._max_stake = inner, watch, max_stake
        self.understands = inner.understands

    def notice(self, event: Event) -> None:
        if self._watch(event) is not False:
            self._inner.notice(event)

    def see(self, view: View) -> None:
        self._inner.see(view)

    async def choose(self, view: View) -> Card:
        return await self._inner.choose(view)

    async def accept(self, offer: Offer) -> bool:
        check_cost(offer, self._max_stake)
        return await self._inner.accept(offer)

    async def play_again(self, proposal: PlayAgain) -> bool:
        return await self._inner.play_again(proposal)

    async def until_leaving(self) -> None:
        await self._inner.until_leaving()

    async def until_last_hand(self) -> None:
        await self._inner.until_last_hand()

    async def vote_out(self, silence: Silence) -> bool:
        return await self._inner.vote_out(silence)

    async def come_back(self, offer: ComeBack) -> bool:
        return await self._inner.come_back(offer)

    async def admit(self, request: Returning) -> bool:
        return await self._inner.admit(request)
