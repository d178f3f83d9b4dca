"""The clauses of specs/lobby.md."""

from tests.clauses.clause import Clause, Covered, Edit, Unbound
from tests.clauses.links import ONLY_VERSION_2
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped

OURS = "(self._sit.name, self._me.key, self._sit.nonce) not in [each[:3] for each in joiners]"


def trying_again_after(code):
    async def reach_opener(real, *arguments):
        try:
            return await real(*arguments)
        except real.__globals__["Unreachable"] as error:
            if error.code != code:
                raise
        return await real(*arguments)

    return Wrapped("reach_opener", reach_opener)


def taking_back_a_guess_on(name):
    async def admit(real, hosting, greeted):
        before = hosting._opener.guesses
        try:
            return await real(hosting, greeted)
        except Exception as error:
            if type(error).__name__ == name:
                hosting._opener.guesses = before
            raise

    return Wrapped("Hosting._admit", admit)


async def counting_when_it_fails(real, hosting, greeted):
    secure = greeted.secure

    async def uncounted(*arguments):
        hosting._opener.guesses -= 1
        try:
            return await secure(*arguments)
        finally:
            hosting._opener.guesses += 1

    greeted.secure = uncounted
    return await real(hosting, greeted)


def needing_no_version_2_for(**usual):
    def drafts(real, rules, **terms):
        return real(rules, **terms | usual) | real(rules, **terms)

    return Wrapped("drafts", drafts)


def closing_on_an_answer(real, sitting, peer, frame):
    if hasattr(frame, "nonce"):
        raise real.__globals__["Malformed"](code="unknown-frame")
    return real(sitting, peer, frame)


OPENER = [
    Clause(requirement, says, f"live/{case}/opener", python, Unbound("it opens no table"))
    for requirement, says, case, python in [
        (
            "LOBBY-2",
            "counts a guess as it arrives",
            "lobby/guesses-in-parallel",
            Wrapped("Hosting._admit", counting_when_it_fails),
        ),
        (
            "LOBBY-2",
            "takes no eleventh guess",
            "lobby/guesses-in-parallel",
            Replacing("GUESSES_PER_CODE", "10", "11"),
        ),
        (
            "LOBBY-2",
            "changes the words",
            "lobby/guesses-in-parallel",
            Replacing(
                "Opener._change_code", "Code.draw(self.code.number, self._entropy)", "self.code"
            ),
        ),
        (
            "LOBBY-2",
            "takes back no guess that fails",
            "lobby/guesses-in-turn",
            taking_back_a_guess_on("WrongKey"),
        ),
        (
            "LOBBY-2",
            "takes back no guess that is given up",
            "lobby/guesses-in-turn",
            taking_back_a_guess_on("LinkClosed"),
        ),
        (
            "LOBBY-2",
            "takes back only the guess that succeeded",
            "lobby/guesses-in-turn",
            Replacing("Opener.link_up", "self.guesses -= ", "self.guesses = 0 * "),
        ),
        *(
            (
                "LOBBY-4",
                f"seats a joiner under its {what}",
                "lobby/seats-as-given",
                Replacing("Opener.propose", old, new),
            )
            for what, old, new in [
                ("name", "guest.sit.name", "guest.sit.name.upper()"),
                (
                    "key",
                    "guest.sit.name, guest.key",
                    "guest.sit.name, [*self._seated.values()][-len(members)].key",
                ),
                ("nonce", "guest.sit.nonce", "self._entropy(32)"),
            ]
        ),
        *(
            ("LOBBY-4", says, "lobby/begins-when-all-are-ready", Replacing(*where))
            for says, *where in [
                (
                    "waits for every joiner",
                    "Opener._progress",
                    "and (not deciding)",
                    "and self._accepted and len(deciding) < len(seated)",
                ),
                (
                    "forgets who was ready for a void proposal",
                    "Opener._start_over",
                    "guest.ready = False",
                    "pass",
                ),
                (
                    "counts no `ready` for a void proposal",
                    "Opener.receive",
                    "frame.table == self._proposal.terms.table",
                    "True",
                ),
                (
                    "keeps a joiner that is ready for a void proposal",
                    "Opener.receive",
                    "not guest.sit:\n        self._dismiss",
                    "frame.table != self._proposal.terms.table:\n        self._dismiss",
                ),
                (
                    "sends `begin` to every joiner",
                    "Opener._progress",
                    "self._tell_all(Begin().frame)",
                    "self._out.add(Send(min(seated), Begin().frame))",
                ),
            ]
        ),
        (
            "LOBBY-5",
            "refuses a name like its own",
            "lobby/name-alike",
            Replacing("Opener._hear_name", "[wanted.name, *", "[*"),
        ),
        (
            "LOBBY-5",
            "takes another name on the same link",
            "lobby/name-alike",
            Replacing("NAME_TRIES", "8", "1"),
        ),
        (
            "LOBBY-5",
            "refuses a name like another joiner's",
            "lobby/names-alike-in-each-way",
            Replacing("Opener._hear_name", "map(likeness, names)", "map(likeness, names[:1])"),
        ),
        *(
            ("LOBBY-5", says, f"lobby/{case}", Replacing("likeness", old, new))
            for says, case, old, new in [
                ("removes variation selectors", "names-alike-in-each-way", ", plain)", ", name)"),
                ("normalises to NFKC", "names-alike-in-each-way", "'NFKC'", "'NFC'"),
                (
                    "folds case, and does not lower it",
                    "names-alike-in-each-way",
                    "casefold",
                    "lower",
                ),
                ("collapses spaces", "names-alike-in-each-way", ".split()", ".split(' ')"),
                ("leaves a dotless i", "names-not-alike", ".casefold()", ".upper().lower()"),
                ("keeps a space between words", "names-not-alike", "' '.join", "''.join"),
            ]
        ),
        (
            "LOBBY-7",
            "frees the seat of a joiner who closes its link",
            "lobby/seat-given-up",
            Replacing("Opener.link_down", "self._dismiss(peer)", "pass"),
        ),
        (
            "LOBBY-7",
            "frees the seat of a joiner who sends `leave`",
            "lobby-2/portless-seat-given-up",
            Replacing("Opener.receive", "self._dismiss(peer)", "self.link_down(peer)"),
        ),
        (
            "LOBBY-8",
            "proposes the highest version",
            "lobby-2/highest-version",
            Replacing("Opener._draft", "max(drafts)", "min(drafts)"),
        ),
        (
            "LOBBY-8",
            "proposes no version that a joiner lacks",
            "lobby-2/older-joiner",
            Replacing("Opener._draft", "guest.version for", "2 for"),
        ),
        (
            "LOBBY-8",
            "goes by those who are seated now",
            "lobby-2/older-joiner",
            Replacing(
                "Opener._start_over",
                "self._accepted = False",
                "self._accepted = False; self._wanted = replace(self._wanted, drafts={**self._wanted.drafts, 2: self._draft})",
            ),
        ),
        *(
            (
                "LOBBY-8",
                says,
                f"lobby-2/{case}",
                Replacing("Opener._name_the_older_programs", old, new),
            )
            for says, case, old, new in [
                ("sends `older` on each newer link", "older-joiner", "in newer", "in newer[:1]"),
                (
                    "sends `older` on no older link",
                    "older-joiner",
                    "guest.version > version",
                    "True",
                ),
                ("names the older joiners alone", "older-joiner", "g.version == version", "True"),
            ]
        ),
        (
            "LOBBY-8",
            "sends `older` before the proposal",
            "lobby-2/older-joiner",
            Replacing(
                "Opener._start_over",
                "self._name_the_older_programs(",
                "self._tell_all(self._proposal_frames()[-1]); self._name_the_older_programs(",
            ),
        ),
        (
            "LOBBY-8",
            "sends no `older` with its highest version",
            "lobby-2/highest-version",
            Replacing(
                "Opener._start_over",
                "self._name_the_older_programs(proposal.terms)",
                "self._tell_all(Older(()).frame)",
            ),
        ),
        *(
            (
                "LOBBY-8",
                f"answers `version` when its {what} needs version 2",
                f"lobby-2/too-old-for-{case}",
                needing_no_version_2_for(**usual),
            )
            for what, case, usual in [
                ("number of hands", "the-terms", {"hands": 1}),
                ("payout", "points", {"payout": "pot"}),
                ("`absence`", "an-absence", {"absence": None}),
                ("`patience`", "a-patience", {"patience": None}),
            ]
        ),
        (
            "LOBBY-8",
            "answers `version` while a portless joiner is seated",
            "lobby-2/too-old-for-a-portless-seat",
            Assuming("_Guest.is_portless", "version", False),
        ),
        (
            "LOBBY-8",
            "seats no portless joiner after an older one",
            "lobby-2/portless-after-an-older-joiner",
            Assuming("Opener._hear_name", "needs_newer", False),
        ),
        (
            "LOBBY-10",
            "sends a roster to all when a joiner sits down",
            "lobby/rosters",
            Replacing(
                "Opener._progress",
                "self._tell_all(Roster(seats, tuple(ready), deciding).frame)",
                "self._out.add(*(Send(p, Roster(seats, tuple(ready), deciding).frame) for p in [*seated][-1:]))",
            ),
        ),
        (
            "LOBBY-10",
            "sends a roster when a joiner leaves",
            "lobby/rosters",
            Assuming("Opener._dismiss", "had_a_seat", False),
        ),
        (
            "LOBBY-10",
            "refuses a `sit` when no seat is free",
            "lobby/last-seat-taken",
            Replacing("Opener._hear_name", "self._dismiss(peer, 'full')", "self._dismiss(peer)"),
        ),
        (
            "LOBBY-10",
            "proposes each joiner's addresses",
            "lobby/seats-as-given",
            Replacing("Opener.propose", "book.append(guest.sit.addresses)", "book.append(())"),
        ),
    ]
]

JOINER = [
    Clause(requirement, says, f"live/{case}/joiner", python, guest)
    for requirement, says, case, python, guest in [
        (
            "LOBBY-1",
            "guesses no more after a wrong code",
            "lobby/one-attempt",
            trying_again_after("wrong-code"),
            Edit(
                "lobby/lobby",
                "if (!this.seated) throw",
                'if (error.code === "wrong-code") return; if (!this.seated) throw',
            ),
        ),
        (
            "LOBBY-1",
            "guesses no more after a handshake is cut off",
            "lobby/one-attempt-cut-off",
            trying_again_after("connection-broke"),
            Edit(
                "lobby/lobby",
                "if (!this.seated) throw",
                'if (error.code !== "wrong-code") return; if (!this.seated) throw',
            ),
        ),
        (
            "LOBBY-1",
            "goes by its last handshake, and not by an earlier success",
            "lobby-2/one-attempt-after-a-success",
            Unbound("it calls again only at a table that it has found by mDNS"),
            Edit(
                "lobby/lobby",
                "if (this.accepted === null) throw lost;",
                "if (!this.accepted) return;",
            ),
        ),
        (
            "LOBBY-6",
            "looks for its own name",
            "lobby/other-name",
            Replacing(
                "Joiner._check",
                OURS,
                "(self._me.key, self._sit.nonce) not in [each[1:3] for each in joiners]",
            ),
            Edit("lobby/proposal", "m.name === name && ", ""),
        ),
        (
            "LOBBY-6",
            "looks for its own key",
            "lobby/other-key",
            Covered("it finds its seat by its key"),
            Edit("lobby/proposal", " && same(m.key, key)", ""),
        ),
        (
            "LOBBY-6",
            "looks for its own nonce",
            "lobby/other-nonce",
            Replacing(
                "Joiner._check",
                OURS,
                "(self._sit.name, self._me.key) not in [each[:2] for each in joiners]",
            ),
            Edit("lobby/proposal", " && same(m.nonce, nonce)", ""),
        ),
        (
            "LOBBY-6",
            "looks for them in one member",
            "lobby/nonce-of-another-member",
            Replacing(
                "Joiner._check",
                OURS,
                "{self._sit.name, self._me.key, self._sit.nonce} - {f for each in joiners for f in each}",
            ),
            Edit(
                "lobby/proposal",
                "same(m.nonce, nonce)",
                "members.some((o) => same(o.nonce, nonce))",
            ),
        ),
        (
            "LOBBY-6",
            "looks for the link's key at seat 0",
            "lobby/other-opener",
            Without("terms-name-another-opener"),
            Edit("lobby/proposal", "same(opener.key, openerKey)", "true"),
        ),
        (
            "LOBBY-6",
            "takes no opening of another seat",
            "lobby/head-start",
            Replacing("Joiner._check", "for member in members", "for member in joiners"),
            Edit(
                "lobby/proposal",
                "terms.members.every(({ opening",
                "terms.members.slice(1).every(({ opening",
            ),
        ),
        (
            "LOBBY-6",
            "takes no opening below 0",
            "lobby/own-debt",
            Replacing("Joiner._check", "member.opening", "member.opening > 0"),
            Edit("lobby/proposal", "opening === 0", "opening <= 0"),
        ),
        (
            "LOBBY-6",
            "checks each proposal",
            "lobby/later-proposals",
            Replacing(
                "Joiner._booking_for",
                "self._check(terms)",
                "self.__dict__.setdefault('first', terms) is terms and self._check(terms)",
            ),
            Edit(
                "lobby/joiner",
                "const seat = checkProposal",
                "const seat = this.proposal?.seat ?? checkProposal",
            ),
        ),
        (
            "LOBBY-9",
            "takes no terms with a parent",
            "lobby-2/first-terms-with-a-parent",
            Without("terms-follow-another-table"),
            Edit("lobby/proposal", "terms.parent === null", "true"),
        ),
        (
            "LOBBY-9",
            "takes no terms above the link's version",
            "lobby-2/terms-above-the-link",
            Without("terms-of-another-version", "Joiner"),
            ONLY_VERSION_2,
        ),
        (
            "LOBBY-11",
            "keeps a link that brings `again`",
            "links/answers-on-playing-again",
            Wrapped("Sitting._receive", closing_on_an_answer),
            ONLY_VERSION_2,
        ),
        (
            "LOBBY-11",
            "keeps a link that brings `onward`",
            "links-2/answers-on-playing-again",
            Wrapped("Sitting._receive", closing_on_an_answer),
            Edit(
                "table/mesh",
                'if (tag === "head") {',
                'if (tag === "onward") peer.link.close(); else if (tag === "head") {',
            ),
        ),
    ]
]

CLAUSES = [*OPENER, *JOINER]
