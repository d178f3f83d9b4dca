"""Our adapter with one check taken out: `python -m tests.clients.mutants CASE`."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from wsproto.events import BytesMessage

from tests.clients.mutating import Assuming, Without, Wrapped, plant


def inside(target, callee, wrapper):
    """Wraps the function `callee` only while `target` runs."""

    def run(real, *args):
        with patch.dict(real.__globals__, {callee: partial(wrapper, real.__globals__[callee])}):
            return real(*args)

    return Wrapped(target, run)


def equations(target, keep):
    """A verifier that checks only `keep(equations)`."""
    return inside(target, "all_vanish", lambda real, sums, entropy: real(keep(sums), entropy))


def shuffle_without(equation):
    index = ("opens", "multiplies", "B", "U", "V").index(equation)
    return equations("Shuffle.holds", lambda sums: sums[:index] + sums[index + 1 :])


class EqualToAll(int):
    __hash__ = int.__hash__

    def __eq__(self, other):
        return True

    def __ne__(self, other):
        return False


def any_product(index):
    """One end of a shuffle's running products keeps its value, but passes every comparison."""

    def holds(real, shuffle, proof, entropy):
        p = list(proof.p)
        p[index] = EqualToAll(p[index])
        return real(shuffle, proof._replace(p=p), entropy)

    return Wrapped("Shuffle.holds", holds)


def slots_allowed(allows):
    """The unspent slots are listed as ever, but `in` asks `allows(deck, seat, slot)`."""

    def unspent(real, deck, seat):
        class Slots(list):
            def __contains__(self, slot):
                return allows(deck, seat, slot)

        return Slots(real(deck, seat))

    return Wrapped("Deck.unspent", unspent)


def skipped(target):
    return Wrapped(target, lambda *_: None)


def ack_ignoring(item):
    def take(real, step, match, message, check_proofs):
        payload = list(message.payload)
        payload[item] = step.certificate(match)[item]
        return real(step, match, replace(message, rest=[message.kind, payload]), check_proofs)

    return Wrapped("Ack.take", take)


def trusting(target, part):
    """A method of the Log that does not authenticate `part(its argument)`."""

    def add(real, log, item):
        check = log.terms.authenticate
        lax = staticmethod(lambda signed: signed is part(item) or check(signed))
        with patch.object(type(log.terms), "authenticate", lax):
            return real(log, item)

    return Wrapped(target, add)


def compressing(real, value):
    return real(bytes([2 + value[64] % 2]) + value[1:33] if len(value) == 65 else value)


def void_if_given(real, step, match, message, slot, card, void):
    if void is not None:
        real(step, match, message, slot, card, void)


def no_rival(real, log, message):
    rival = real(log, message)
    return rival if rival and rival.body == message.body else None


def all_spoke_earlier(real, log, step):
    return tuple(log.terms.seats) if step < log.step else real(log, step)


def goodbye_anywhere(real, log, goodbye):
    return real(log, replace(goodbye, step=log.step, prev=log.prev))


def any_two_folds(real, one, other):
    return None if one.tag == other.tag == "fold" else real(one, other)


def the_out_vote_too(real, log, step, target):
    return real(log, step, target) | log.match.out


def with_an_extension(real, request):
    return real(request)[:-2] + b"Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n"


def for_no_other_origin(real, request):
    return real(replace(request, headers={}) if "origin" in request.headers else request)


def reading(keeps):
    """An end of a WebSocket that passes over some parts of messages."""
    return Wrapped("Framing.read", lambda real, *args: filter(keeps, real(*args)))


def in_one_message(_, web, data):
    return web.tcp.send_all(web.framing.write(BytesMessage(bytes(data))))


def first_addresses_only(real, mesh, node, start, book, *rest):
    return real(mesh, node, start, dict(book), *rest)


WEBSOCKET = {
    "portless-seat/opener": Assuming("Door._take", "isupper", True),
    "any-origin-and-no-extension/opener": Wrapped("acceptance", for_no_other_origin),
    "any-origin-and-no-extension/joiner": Wrapped("acceptance", with_an_extension),
    "fragments/joiner": reading(lambda part: part.message_finished),
    "long-backlog/joiner": Wrapped("WebSocket.send_all", in_one_message),
    "text-message/joiner": reading(lambda part: not isinstance(part.data, str)),
    "oversized-message/joiner": Without("websocket-message-too-long"),
    "oversized-request/joiner": Assuming("RequestReader.feed", "HTTP_HEAD", False),
    "only-dials/portless": Wrapped("Door.addresses", lambda _, door: (door.bound,)),
    "moved-seat/portless": Wrapped("Mesh.__init__", first_addresses_only),
}


def any_number_at_once(real, keeper, *rest):
    real(keeper, *rest)
    keeper._one_guess = nullcontext()


def counting(keeps):
    """Only some wrong guesses. The door counts its own in a list, and others' in a tuple."""
    return Wrapped(
        "Evening.count", lambda real, evening, names: keeps(names) and real(evening, names)
    )


def never_refusing(word):
    def refusal(real, *arguments):
        return None if (said := real(*arguments)) == word else said

    return Wrapped("Porch._refusal", refusal)


def always_playing(real, *arguments):
    return replace(real(*arguments), word="playing")


def keeping_quiet(tag):
    def announce(real, peers, frame):
        if tag.encode() not in frame[:16]:
            real(peers, frame)

    return Wrapped("Peers.announce", announce)


def admitting_anyone(real, sitting, about, answer):
    return real(sitting, about, answer or type(about).__name__ == "Latecomer")


def as_if_all_agreed(real, talk, answers):
    return next(reversed(talk._yeses[talk._me]), None)


def following_the_others(real, talk, answers):
    return next(iter(answers.values()), None) or real(talk, answers)


def named_by_us_alone(real, poll, now):
    turnout = real(poll, now)
    return turnout and turnout._replace(newcomers=poll.newcomers)


def newcomer_first(real, terms, newcomer):
    *old, new = (terms := real(terms, newcomer)).members
    return replace(terms, members=(*old[:2], new, *old[2:]))


def starting_at_nothing(real, terms, newcomer):
    *old, new = (terms := real(terms, newcomer)).members
    return replace(terms, members=(*old, new._replace(opening=0)))


def with_the_old_stake(real, terms, change):
    return replace(real(terms, change), stake=terms.stake)


DOOR = {
    "ten-wrong-guesses": counting(lambda names: isinstance(names, tuple)),
    "one-guess-at-a-time": Wrapped("Doorkeeper.__init__", any_number_at_once),
    "no-eleventh-guess": Assuming("Doorkeeper._try_the_code", "door_is_closed", False),
    "guesses-are-shared": Assuming("Evening.count", "door_is_closed", True),
    "guesses-on-a-new-link": Assuming("DoorSitting.link_up", "names", False),
    "knock": keeping_quiet("caller"),
    "knock-between-tables": Wrapped("DoorSitting.knock", always_playing),
    "knock-at-a-full-table": never_refusing("full"),
    "knock-with-a-taken-name": never_refusing("name"),
    "knock-by-the-cheat": never_refusing("declined"),
    "knock-after-a-no": skipped("Porch.decline"),
}
EVENING = {
    "declined-by-its-player": Wrapped("DoorSitting._take_answer", admitting_anyone),
    "declined-by-another-seat": skipped("Porch.decline"),
    "waits-for-every-seat": Wrapped("Talk.settled", as_if_all_agreed),
    "waits-for-its-player": Wrapped("Talk.settled", following_the_others),
    "newcomers-in-order-of-key": Wrapped("_with_newcomer", newcomer_first),
    "newcomer-not-named-by-all": Wrapped("Poll.outcome", named_by_us_alone),
    "balance-carried-back": Wrapped("_with_newcomer", starting_at_nothing),
    "another-game": Wrapped("with_change", with_the_old_stake),
}
DAMAGED = {
    "magic-of-version-1": Without("terms-of-another-version", within="RecordReader"),
    "goodbye": Without("frame-of-another-version"),
    "keep": Assuming("_is_in_place", "is_drop", True),
    "early-fold": Assuming("_is_in_place", "Signed", True),
    "drop-for-a-closed-step": Assuming("_is_in_place", "step ==", True),
    "drop-on-a-seat-that-has-spoken": Assuming("_is_in_place", "awaited", True),
    "fold-twice": Assuming("VotingLog._add_fold", "is_same", False),
    "drop-twice": Assuming("VotingLog._add_ballot", "is_same", False),
    "fold-unsigned": trusting("VotingLog.take", lambda item: item),
    "fold-spoken-twice": skipped("Fold._check"),
    "drop-by-its-target": Assuming("VotingLog._add_ballot", "voters", False),
    "drop-on-another-log": Assuming("VotingLog._add_ballot", "has_opened", True),
    "drop-in-step-0": Assuming("VotingLog.voters", "step", False),
    "drop-with-wait": Assuming("VotingLog.voters", "absence", False),
    "drop-at-two-seats": Assuming("VotingLog.voters", "people", True),
    "drop-by-a-runner-and-its-bot": Assuming("VotingLog.voters", "runner", True),
    "drop-by-a-seat-that-is-out": Wrapped("VotingLog.voters", the_out_vote_too),
    "conflict-half-signed": trusting("VotingLog._add_conflict", lambda pair: pair.second),
    "conflict-other-half-signed": trusting("VotingLog._add_conflict", lambda pair: pair.first),
    "conflict-of-one-fold": Assuming("fault_between", "one other", False),
    "conflict-of-two-seats": Assuming("fault_between", "seat", False),
    "conflict-with-an-earlier-message": Assuming("fault_between", "first_step", True),
    "conflict-with-a-named-drop": Assuming("Fold.disowns", "_drops", True),
    "conflict-with-a-drop-17-steps-before": Assuming("Fold.disowns", "NAMED_STEPS", True),
    "conflict-of-drops-on-two-logs": Assuming("fault_between", "header", True),
    "conflict-of-ballots-on-two-seats": Assuming("fault_between", "first target", True),
}
VERSION_2 = {
    "terms-2/options-out-of-order": Without("options-missing-or-out-of-order"),
    "terms-2/unknown-absence": Without("unknown-value-of-a-term", reading="_ABSENCES"),
    "terms-2/patience-over-the-timeout": Without("patience-out-of-range"),
    "terms-2/key-gone-twice": Without("key-gone-twice"),
    "terms-2/points-without-a-stake": skipped("check_payout"),
    **{f"records-2/damaged/{name}": mutant for name, mutant in DAMAGED.items()},
    "records-2/ballot/one-of-two": Assuming("VotingLog._is_dropped", "voters", True),
    "records-2/out/fold-after-being-voted-out": Assuming(
        "VotingLog._has_folded", "first_step", True
    ),
    "records-2/out/leader-cannot-win": Wrapped("leader", lambda real, totals, _: real(totals, ())),
    "records-2/cheat/call-too-early": Assuming("CallingAck.take", "over", True),
    "records-2/cheat/one-ack-short": Assuming("VotingLog._is_spoilt", "awaited", True),
    "records-2/cheat/hand-stands": Assuming("VotingLog._is_spoilt", "stands", True),
    "records-2/cheat/lie-in-a-filled-place": skipped("VotingLog._came_late"),
    "records-2/cheat/two-folds": Wrapped("fault_between", any_two_folds),
    "records-2/cheat/two-drops": Assuming("fault_between", "drops 2", False),
    "records-2/cheat/drop-and-keep": Assuming("fault_between", "drops 1", False),
    "records-2/cheat/disowned-drop": Assuming("fault_between", "disowns", False),
    "records-2/conflict/fold-then-message": Assuming("VotingLog._place", "_clashes", False),
    "records-2/conflict/message-then-fold": Assuming("VotingLog._add_fold", "_clashes", False),
    "records-2/conflict/drop-then-drop": Assuming("VotingLog._add_ballot", "_clashes", False),
    **{f"live/websocket-2/{name}": mutant for name, mutant in WEBSOCKET.items()},
    **{f"live/door-2/{name}/joiner": mutant for name, mutant in DOOR.items()},
    **{f"live/evening-2/{name}/joiner": mutant for name, mutant in EVENING.items()},
    "live/lobby-2/too-old-for-a-portless-seat/opener": Assuming(
        "_Guest.is_portless", "version", False
    ),
    "live/lobby-2/first-terms-with-a-parent/joiner": Without("terms-follow-another-table"),
    "live/lobby-2/terms-above-the-link/joiner": Without("terms-of-another-version", "Joiner"),
    "live/leaving-2/fork-outranks-lie/joiner": Assuming("VotingLog._convict", "rank", False),
    "live/leaving-2/released-by-a-keep/joiner": Assuming("VotingReplica.own_vote", "next", None),
}
MUTANTS = {
    **VERSION_2,
    "encoding/signed-128": Without("not-in-the-shortest-form"),
    "encoding/true": Without("type-not-allowed"),
    "encoding/nine-deep": Without("arrays-nested-too-deep"),
    "encoding/too-long": Without("value-too-long"),
    "encoding/integer-too-big": Without("expected-an-integer"),
    "cryptography/key-of-order-8": Without("key-of-small-order"),
    "cryptography/key-not-reduced": Without("key-not-canonical"),
    "cryptography/scalar-q": Without("scalar-too-big"),
    "terms/key-twice": Without("key-in-the-terms-twice"),
    "terms/name-twice": Without("name-in-the-terms-twice"),
    "terms/already-won": Without("opening-out-of-range"),
    "terms/nonce-as-string": Without("expected-a-binary"),
    "terms/stake-without-hands": Without("stake-and-hands-go-together"),
    "terms/stake-too-big": Without("stake-out-of-range"),
    "terms/too-many-hands": Without("number-of-hands-out-of-range"),
    "terms/no-time": Without("time-limit-out-of-range"),
    "terms/one-member": Without("wrong-number-of-seats"),
    "terms/ranks-out-of-order": Without("bad-ranks"),
    "terms/bonus-out-of-order": Without("bad-bonus-ranks"),
    "terms/own-runner": Without("seat-is-its-own-runner"),
    "terms/name-too-long": Without("name-empty-or-too-long"),
    "terms/name-with-escape": Without("name-has-unsafe-characters"),
    "proofs/key/long": Without("expected-an-array", within="array"),
    "proofs/shuffle/scaled-products": any_product(0),
    "proofs/shuffle/not-a-permutation": any_product(-1),
    "proofs/shuffle/other-t": shuffle_without("opens"),
    "proofs/shuffle/other-r": shuffle_without("multiplies"),
    "proofs/shuffle/other-z-s": shuffle_without("B"),
    "records/cheat/ruined-card": shuffle_without("U"),
    "records/cheat/replaced-card": shuffle_without("V"),
    "records/cheat/uncompressed-point": Wrapped("read_point", compressing),
    "records/cheat/revoke-cancelling": inside("all_vanish", "_folding_weight", lambda *_: 1),
    "records/cheat/revoke-up-invented": equations("Relation.holds", lambda s: s[1::2] or [[]]),
    "records/cheat/revoke-down-free": equations("Relation.holds", lambda sums: sums[::2]),
    "records/cheat/shares-of-another-key": equations("Relation.holds", lambda sums: sums[-1:]),
    "records/cheat/rogue-key": Without("bad-key"),
    "records/cheat/keys-that-cancel": Without("bad-shuffle", reading="Y"),
    "records/cheat/other-cut": Without("bad-commitment"),
    "records/cheat/other-lot": Without("bad-commitment"),
    "records/cheat/false-share": Without("bad-share"),
    "records/cheat/spent-twice": slots_allowed(lambda deck, seat, slot: deck.owners[slot] == seat),
    "records/cheat/others-slot": slots_allowed(lambda deck, seat, slot: slot not in deck.spent),
    "records/cheat/shown-discard": Without("wrong-face"),
    "records/cheat/not-held": Without("not-held"),
    "records/cheat/needless-void": Without("void-proof-not-due"),
    "records/cheat/face-down-with-proof": Without("proof-for-a-face-down-card"),
    "records/cheat/revoke-up-unproved": Wrapped("PlayCard.check_void", void_if_given),
    "records/cheat/wrong-kind": Without("wrong-kind"),
    "records/cheat/false-winner": ack_ignoring(0),
    "records/cheat/false-score": ack_ignoring(1),
    "records/cheat/stray-shuffle": Without("bad-audit"),
    "records/cheat/two-cards": Wrapped("Log._rival", no_rival),
    "records/cheat/out-of-turn-earlier": Wrapped("Log.speakers_in", all_spoke_earlier),
    "records/damaged/unknown-prev": Wrapped("Log.has_opened", lambda _, log, n, __: n <= log.step),
    "records/damaged/fork-of-two-logs": Without("fork-of-two-places"),
    "records/damaged/fork-of-one-message": Without("fork-of-one-message"),
    "records/damaged/fork-half-signed": trusting("Log._add_fork", lambda fork: fork.second),
    "records/damaged/fork-other-half-signed": trusting("Log._add_fork", lambda fork: fork.first),
    "records/damaged/goodbye-signed-as-message": trusting("Log._add_goodbye", lambda bye: bye),
    "records/damaged/goodbye-on-another-log": Wrapped("Log._add_goodbye", goodbye_anywhere),
    "records/damaged/bad-signature": Without("wrong-signature"),
    "records/damaged/other-table": Without("signed-for-another-table"),
    "records/damaged/message-version-2": Without("signed-for-another-version"),
    "records/damaged/body-too-big": Without("expected-a-short-binary"),
    "records/damaged/kind-as-binary": Without("expected-a-short-string"),
    "records/damaged/after-the-verdict": Without("item-after-the-proof-of-cheating"),
    "records/damaged/message-twice": Without("bad-item"),
    "spake2/trailing-byte": Without("spake2-message-not-33-bytes"),
    "live/cheat/duplicated-card/joiner": Without("bad-shuffle", reading="holds"),
    "live/cheat/hidden-follow/joiner": Without("revoke", reading="holds"),
    "live/links/impostor/joiner": inside("read_identity", "check_signature", lambda *_: None),
    "live/lobby/newer-version-only/opener": Wrapped("Hello.offers", lambda *_: True),
    "live/lobby/guesses-in-parallel/opener": Wrapped("Opener.count_guess", lambda _, o: o.code),
    "live/lobby/other-nonce/joiner": Without("terms-do-not-seat-you"),
    "live/lobby/other-opener/joiner": Without("terms-name-another-opener"),
    "live/lobby/head-start/joiner": Without("terms-give-a-head-start"),
}
"""By the conformance case that must catch each."""


if __name__ == "__main__":
    plant(MUTANTS[sys.argv[1]])
    from spar_clients.conformance.adapter import main

    main()
