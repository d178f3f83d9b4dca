"""How a table's ending is put to a person, and who then owes whom."""

from collections.abc import Mapping

from spar_clients.text.catalogue import _, ngettext
from spar_clients.text.events import cheat_reason
from spar_clients.text.phrases import names
from spar_clients.text.scores import standing
from spar_clients.text.signs import Signs
from spar_protocol import Result, printable

SHORT_ID = 8
_MAX_PATH = 4096


def ending(result: Result, signs: Signs) -> list[str]:
    """Needs nothing but the result, which is all that `spar verify` shows."""
    lines = [*_what_happened(result), _who_won(result)]
    totals = result.totals if result.balances is None else result.balances
    if totals:
        lines.append(standing(totals, result.stake, signs))
    if result.stake:
        lines += debts(totals)
    if result.status == "stalled":
        lines += [_("To carry on, every player types:"), f"  spar resume {result.table[:SHORT_ID]}"]
    if result.record:
        path, proof = printable(result.record, _MAX_PATH), result.status == "cheated"
        lines.append(_("Proof: {path}", path=path) if proof else _("Record: {path}", path=path))
    return lines


def debts(balances: Mapping[str, int]) -> list[str]:
    """Payments that settle the balances, the largest first."""
    open_ = dict(balances)
    lines = []
    while min(open_.values(), default=0) < 0 < max(open_.values()):
        payer, payee = min(open_, key=open_.__getitem__), max(open_, key=open_.__getitem__)
        amount = min(-open_[payer], open_[payee])
        open_[payer] += amount
        open_[payee] -= amount
        lines.append(
            _(
                "{payer} owes {payee} {amount}.",
                payer=printable(payer),
                payee=printable(payee),
                amount=amount,
            )
        )
    # Balances carried over from a table that someone left do not sum to zero.
    for player, amount in open_.items():
        name = printable(player)
        if amount > 0:
            lines.append(
                _("{player} is owed {amount} by whoever left earlier.", player=name, amount=amount)
            )
        elif amount < 0:
            lines.append(
                _("{player} owes {amount} to whoever left earlier.", player=name, amount=-amount)
            )
    return lines or [_("Nobody owes anything.")]


def _who_won(result: Result) -> str:
    hands, finished = result.hands, result.status == "finished"
    if result.winner is not None:
        winner = printable(result.winner)
        if finished:
            return ngettext(
                "{winner} wins the match after {n} hand.",
                "{winner} wins the match after {n} hands.",
                hands,
                winner=winner,
            )
        return _("The match was already decided, and that stands: {winner} wins.", winner=winner)
    if finished:
        return ngettext(
            "After {n} hand the highest balances are level, so nobody wins.",
            "After {n} hands the highest balances are level, so nobody wins.",
            hands,
        )
    if result.status in ("left", "cheated"):
        return ngettext(
            "The table ends after {n} hand, before anyone had won.",
            "The table ends after {n} hands, before anyone had won.",
            hands,
        )
    return ngettext(
        "{n} hand played; the match is undecided.",
        "{n} hands played; the match is undecided.",
        hands,
    )


def _what_happened(result: Result) -> list[str]:
    awaited, left = names(result.awaited), names(result.left)
    match result.status:
        case "cheated":
            cheat = result.cheat or {}
            player, key, step = (
                printable(str(cheat.get(field, "?"))) for field in ("player", "key", "step")
            )
            return [
                _(
                    "{player} is proved to have cheated at step {step}: {reason}",
                    player=player,
                    step=step,
                    reason=printable(cheat_reason(cheat)),
                ),
                _("Key: {key}", key=key),
            ]
        case "left" if result.winner:
            return [
                ngettext(
                    "{players} left the table.",
                    "{players} left the table.",
                    len(result.left),
                    players=left,
                )
            ]
        case "left":
            return [
                ngettext(
                    "{players} left the table, which forfeits the match.",
                    "{players} left the table, which forfeits the match.",
                    len(result.left),
                    players=left,
                )
            ]
        case "stalled" if result.awaited:
            return [
                _(
                    "The table stalled while waiting for {players}. "
                    "Nobody is blamed: a lost connection looks the same.",
                    players=awaited,
                )
            ]
        case "stalled":
            return [_("The table stalled. Nobody is blamed: a lost connection looks the same.")]
        case "unfinished" if result.awaited:
            return [_("The record stops early while waiting for {players}.", players=awaited)]
        case "unfinished":
            return [_("The record stops early.")]
    return []
