"""Our adapter with one check taken out: `python mutants.py CASE`. The files are not touched.

No mutant names a file or quotes a line, so code may move freely. `Without` finds a check by its
code or fault, `Assuming` a condition by what it reads, and `Wrapped` a function by its name. Each
fails unless it finds exactly one.
"""

import ast
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch


def statements(node, scope=()):
    """Every statement, with the names of the classes and functions that it is or stands in."""
    for child in ast.iter_child_nodes(node):
        named = isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        inner = (*scope, child.name) if named else scope
        if isinstance(child, ast.stmt):
            yield child, inner
        if not isinstance(child, ast.expr):
            yield from statements(child, inner)


def codes_of(statement):
    """The code of a `raise Error(code=...)`, or the fault of a `require(condition, ...)`."""
    match statement:
        case (
            ast.Raise(exc=ast.Call(keywords=[ast.keyword(arg="code", value=code), *_]))
            | ast.Expr(value=ast.Call(func=ast.Name(id="require"), args=[_, code]))
        ):
            choices = (code.body, code.orelse) if isinstance(code, ast.IfExp) else (code,)
            return {each.value for each in choices if isinstance(each, ast.Constant)}
    return set()


@dataclass(frozen=True)
class Without:
    """Removes the `raise` with this code, or the `require` with this fault."""

    name: str
    within: str | None = None
    """Where there are several: the class or function that holds it."""
    reading: str | None = None
    """Or a variable or attribute that its condition reads."""

    def matches(self, statement, scope):
        if self.name not in codes_of(statement) or self.within not in (None, *scope):
            return False
        read = [getattr(n, "id", None) or getattr(n, "attr", None) for n in ast.walk(statement)]
        return self.reading is None or self.reading in read

    def edit(self, tree):
        [check] = [each for each, scope in statements(tree) if self.matches(each, scope)]
        return swapped(tree, check, ast.Pass())

    def patch(self, module):
        pass


@dataclass(frozen=True)
class Wrapped:
    """Calls `wrapper(real, *arguments)` in place of a `function` or a `Class.method`."""

    target: str
    wrapper: Callable

    @property
    def name(self):
        return self.target.split(".")[-1]

    def matches(self, statement, scope):
        return isinstance(statement, ast.FunctionDef) and ".".join(scope) == self.target

    def edit(self, tree):
        return tree

    def patch(self, module):
        """Runs as the module loads, before any other can import the real function from it."""
        owner = getattr(module, self.target.split(".")[0]) if "." in self.target else module
        real = getattr(owner, self.name)
        setattr(owner, self.name, lambda *args, **named: self.wrapper(real, *args, **named))


@dataclass(frozen=True)
class Assuming(Wrapped):
    """In a function, puts `value` for the shortest condition that reads all of `words`."""

    wrapper: None = field(default=None, init=False)
    words: str
    value: object

    def edit(self, tree):
        [function] = [each for each, scope in statements(tree) if self.matches(each, scope)]
        fitting = [c for c in conditions(function) if set(self.words.split()) <= set(words_of(c))]
        shortest = min(len(words_of(each)) for each in fitting)
        [condition] = [each for each in fitting if len(words_of(each)) == shortest]
        return swapped(tree, condition, ast.Constant(self.value))

    def patch(self, module):
        pass


def conditions(function):
    for node in ast.walk(function):
        match node:
            case ast.BoolOp(values=parts):
                yield from parts
            case ast.If(test=part) | ast.IfExp(test=part) | ast.match_case(guard=part) if part:
                yield part
            case ast.Return(value=part) if part:
                yield part


def words_of(node):
    return re.findall(r"\w+|==", ast.unparse(node))


def swapped(tree, old, new):
    class Swapper(ast.NodeTransformer):
        def visit(self, node):
            return ast.copy_location(new, node) if node is old else super().visit(node)

    return Swapper().visit(tree)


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


def sources():
    for package in ("spar_protocol", "spar_node"):
        yield from Path(find_spec(package).origin).parent.rglob("*.py")


def home_of(mutant):
    found = [
        path
        for path in sources()
        if mutant.name in (source := path.read_text("utf-8"))  # parsing them all is slow
        for statement, scope in statements(ast.parse(source))
        if mutant.matches(statement, scope)
    ]
    if len(found) != 1:
        raise LookupError(f"{mutant} fits {len(found)} places, and must fit one")
    return found[0]


def plant(mutant):
    home = home_of(mutant)

    class Loader(SourceFileLoader):
        def get_code(self, name):
            return compile(mutant.edit(ast.parse(self.get_source(name))), self.path, "exec")

        def exec_module(self, module):
            super().exec_module(module)
            mutant.patch(module)

    class Finder:
        def find_spec(self, name, path, target=None):
            spec = PathFinder.find_spec(name, path) if name.startswith("spar_") else None
            if spec is None or Path(spec.origin) != home:
                return None
            spec.loader = Loader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, Finder())


if __name__ == "__main__":
    plant(MUTANTS[sys.argv[1]])
    from spar_clients.conformance.adapter import main

    main()
