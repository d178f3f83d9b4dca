"""Bugs to plant, to show that the checkers have teeth. Each lasts for one `with` block."""

from unittest.mock import patch

from spar_protocol.match.deck import Deck
from spar_protocol.table.log import Log
from spar_protocol.table.sitting import Sitting, Sync


def _send_before_fsync():
    effects = Sitting.effects

    def syncing_last(sitting):
        return sorted(effects(sitting), key=lambda effect: isinstance(effect, Sync))

    return patch.object(Sitting, "effects", syncing_last)


def _skip_void_proof():
    return patch.object(Deck, "_check_void", lambda *_: None)


class _AnyPrev(bytes):
    def __ne__(self, other):
        return False


def _ignore_prev():
    return patch.object(Log, "prev_at", lambda *_: _AnyPrev())


def _deal_unchecked():
    take = Deck.take_shuffle

    def trusting_the_last(deck, message, entropy):
        take(deck, message, None if message.seat == deck.terms.seats[-1] else entropy)

    return patch.object(Deck, "take_shuffle", trusting_the_last)


BUGS = {
    "send-before-fsync": _send_before_fsync,
    "skip-void-proof": _skip_void_proof,
    "ignore-prev": _ignore_prev,
    "deal-unchecked": _deal_unchecked,
}
