"""How a table's ending is put to a person, and who then owes whom."""

from collections.abc import Mapping

from spar_clients.wording import Signs, balance, count, names
from spar_protocol import Result, printable

SHORT_ID = 8
_MAX_PATH = 4096


def ending(result: Result, signs: Signs) -> list[str]:
    """Needs nothing but the result, which is all that `spar verify` shows."""
    lines = _what_happened(result)
    hands = count(result.hands, "hand")
    if result.winner is not None:
        winner = printable(result.winner)
        if result.status == "finished":
            lines.append(f"{winner} wins the match after {hands}.")
        else:
            lines.append(f"The match was already decided, and that stands: {winner} wins.")
    elif result.status == "finished":
        lines.append(f"After {hands} the highest balances are level, so nobody wins.")
    elif result.status in ("left", "cheated"):
        lines.append(f"The table ends after {hands}, before anyone had won.")
    else:
        lines.append(f"{hands} played; the match is undecided.")
    totals = result.totals if result.balances is None else result.balances
    if totals:
        lines.append(standing(totals, result.stake, signs))
    if result.stake:
        lines += debts(totals)
    if result.status == "stalled":
        lines += ["To carry on, every player types:", f"  spar resume {result.table[:SHORT_ID]}"]
    if result.record:
        what = "Proof" if result.status == "cheated" else "Record"
        lines.append(f"{what}: {printable(result.record, _MAX_PATH)}")
    return lines


def standing(totals: Mapping[str, int], stake: int, signs: Signs) -> str:
    written = balance if stake else signs.score
    ranked = sorted(totals, key=lambda player: -totals[player])
    scores = ", ".join(f"{printable(player)} {written(totals[player])}" for player in ranked)
    return f"{'Balances' if stake else 'Totals'}: {scores}"


def debts(balances: Mapping[str, int]) -> list[str]:
    """Payments that settle the balances, the largest first."""
    open_ = dict(balances)
    lines = []
    while min(open_.values(), default=0) < 0 < max(open_.values()):
        payer, payee = min(open_, key=open_.__getitem__), max(open_, key=open_.__getitem__)
        amount = min(-open_[payer], open_[payee])
        open_[payer] += amount
        open_[payee] -= amount
        lines.append(f"{printable(payer)} owes {printable(payee)} {amount}.")
    # Balances carried over from a table that someone left do not sum to zero.
    for player, amount in open_.items():
        if amount:
            owed = f"is owed {amount} by" if amount > 0 else f"owes {-amount} to"
            lines.append(f"{printable(player)} {owed} whoever left earlier.")
    return lines or ["Nobody owes anything."]


def _what_happened(result: Result) -> list[str]:
    if result.status == "cheated":
        player, key, step, reason = (
            printable(str((result.cheat or {}).get(field, "unknown")))
            for field in ("player", "key", "step", "reason")
        )
        return [f"{player} is proved to have cheated at step {step}: {reason}", f"Key: {key}"]
    if result.status == "left":
        forfeit = "" if result.winner else ", which forfeits the match"
        return [f"{names(result.left)} left the table{forfeit}."]
    waiting = f" while waiting for {names(result.awaited)}" if result.awaited else ""
    if result.status == "stalled":
        return [f"The table stalled{waiting}. Nobody is blamed: a lost connection looks the same."]
    if result.status == "unfinished":
        return [f"The record stops early{waiting}."]
    return []
