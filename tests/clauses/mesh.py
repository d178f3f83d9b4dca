"""The clauses of specs/links.md on a table's links: dialling, heads, relaying and the ending."""

from dataclasses import replace
from unittest.mock import patch

from tests.clauses.clause import Clause, Covered, Edit
from tests.clauses.links import ONLY_VERSION_2, at_the_door
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped

CROSSED = "old.dialled == we_are_lower and new.dialled != we_are_lower"
LACKED = "item.step >= head.step and item.digest not in head.held"
HISTORY = "log.history(since=0 if forked else head.step)"
KEPT_EARLY = "self._early.setdefault((message.step, message.seat), message)"
REJOIN = "terms.version.hello('rejoin', terms.table)"
GUEST_DIALS = "this.peers.has(seat) ? undefined : dialler.poll()"
GUEST_SENDS = "for (const signed of [...this.log.folds.values(), ...steps])"
GUEST_ADDRESSES = 'link.send(pack(["addresses", []]));'
GUEST_OPENER_PORT = '[["127.0.0.1", Number(link.address.split(":")[1])]]'


def first_addresses_only(real, mesh, node, start, book, *rest):
    return real(mesh, node, start, dict(book), *rest)


def on_the_first_head_only(real, peers, peer, head):
    if peers.awaits_head(peer):
        return real(peers, peer, head)
    with patch.object(peers, "_send"):
        return real(peers, peer, head)


def with_the_first_links(real, peers, peer, head):
    first = peers._links[peer].head or head
    return real(peers, peer, replace(head, linked=first.linked))


def in_heads(old, new):
    return Replacing("Peers._send_head", old, new)


def catching_up(old, new):
    return Replacing("Peers.take_head", old, new)


def handing_over(old, new):
    return Replacing("Peers._hand_over", old, new)


def closing_on_a_copy(whose):
    return Replacing(
        "Replica._receive_message",
        "accepted = log.add(message)",
        f"if log.holds(message) and {whose}: raise Malformed(code='unknown-frame')\n"
        "    accepted = log.add(message)",
    )


def guest_closing_on_a_copy(whose):
    return Edit(
        "table/table",
        "peer.received(item);",
        f"if (this.log.held(item) && {whose}) peer.link.close(); peer.received(item);",
    )


def guest_ignoring(tag):
    return Edit("table/mesh", "} else {\n      this.l", f'}} else if (tag !== "{tag}") {{ this.l')


def ignoring(tag):
    return Replacing(
        "SeatInPlay.receive",
        "peer not in self._peers",
        f"peer not in self._peers or {tag!r} in data[:9]",
    )


DIALLING = [
    at_the_door(
        "LINK-8",
        "dials a higher seat again",
        "live/links/redial/opener",
        Replacing(
            "Mesh._keep_up",
            "seat not in self._links",
            "seat not in self._links and seat < self._start.seat",
        ),
    ),
    Clause(
        "LINK-8",
        "dials a lower seat again",
        "live/links/redial/joiner",
        Replacing(
            "Mesh._keep_up",
            "seat not in self._links",
            "seat not in self._links and seat > self._start.seat",
        ),
        Edit("table/mesh", GUEST_DIALS, "undefined"),
    ),
    Clause(
        "LINK-8",
        "dials the other joiners, where the proposal says",
        "live/links/first-calls/joiner",
        Replacing("Joiner._address_book", "dict(enumerate(addresses))", "{0: addresses[0]}"),
        Edit("net/addresses", "bySeat[seat] ?? []", "[]"),
    ),
    Clause(
        "LINK-8",
        "keeps dialling after a call fails",
        "live/links/keeps-dialling/joiner",
        Replacing("Mesh._keep_up", "await self._dial(seat)", "await self._dial(seat); pause = 99"),
        Edit("net/dialler", "this.context.clock.now + pause", "Infinity"),
    ),
    Clause(
        "LINK-8",
        "pauses for at most 3 seconds",
        "live/links/keeps-dialling/joiner",
        Replacing(
            "Mesh._keep_up",
            "min(max(2 * pause, first), limits.REDIAL_MOST)",
            "max(2 * pause, first)",
        ),
        Edit("net/dialler", "Math.min(2 * last, LONGEST_PAUSE)", "2 * last"),
    ),
    Clause(
        "LINK-8",
        "dials all the addresses",
        "live/links/every-address/joiner",
        Replacing("Mesh._dial", "self._book.get(seat, ())", "self._book.get(seat, ())[:7]"),
        Edit(
            "net/dialler",
            "addressesOf(this.book, this.key)",
            "addressesOf(this.book, this.key).slice(0, 7)",
        ),
    ),
    Clause(
        "LINK-8",
        "knows the addresses of an `addresses` frame",
        "live/links/every-address/joiner",
        Replacing("AddressBook.take", "self[peer] = addresses", "pass"),
        Edit("table/mesh", "!peer.toldAddresses", "false"),
    ),
    *(
        at_the_door("LINK-9", says, f"live/links/{case}", Replacing("Mesh", old, new))
        for says, case, old, new in [
            ("takes a new link", "new-link-replaces-old/opener", CROSSED, "True"),
            ("closes the old link", "new-link-replaces-old/joiner", "old.close()", "pass"),
            (
                "replaces a link that the higher seat dialled",
                "new-link-replaces-old/opener",
                "old.dialled == we_are_lower and ",
                "",
            ),
            (
                "takes the lower seat's second call",
                "new-link-replaces-old/joiner",
                " and new.dialled != we_are_lower",
                "",
            ),
            (
                "closes the higher seat's crossing call",
                "crossing-calls/opener",
                CROSSED,
                f"not we_are_lower and {CROSSED}",
            ),
            (
                "closes its own crossing call as the higher seat",
                "own-call-crosses/joiner",
                CROSSED,
                f"we_are_lower and {CROSSED}",
            ),
            (
                "counts calls as crossing for 3 seconds alone",
                "too-late-to-cross/opener",
                "limits.CROSSING",
                "15",
            ),
        ]
    ),
]

HEADS = [
    Clause(
        "LINK-10",
        "sends `addresses`",
        "live/links/own-addresses/joiner",
        Replacing("Mesh._adopt", "link.send(", "False and link.send("),
        Edit("table/mesh", GUEST_ADDRESSES, ""),
    ),
    Clause(
        "LINK-10",
        "sends `addresses` on a later link",
        "live/links/own-addresses/opener",
        Replacing("Mesh._adopt", "link.send(", "old or link.send("),
        Edit("table/mesh", GUEST_ADDRESSES, f"if (this.lastHead.at < 0) {GUEST_ADDRESSES}"),
        guest_case="live/links-2/own-addresses/joiner",
    ),
    Clause(
        "LINK-10",
        "sends `addresses` once",
        "live/links/own-addresses/joiner",
        Replacing("Mesh._adopt", "link.send(", "for _ in range(2): link.send("),
        Edit("table/mesh", GUEST_ADDRESSES, 2 * GUEST_ADDRESSES),
    ),
    at_the_door(
        "LINK-10",
        "says in `addresses` where it listens",
        "live/links/own-addresses/joiner",
        Replacing("Mesh._adopt", "self._node.door.addresses_for(link)", "()"),
    ),
    Clause(
        "LINK-10",
        "ignores a second `addresses`",
        "live/links/every-address/joiner",
        Assuming("AddressBook.take", "_heard_from", True),
        Edit("table/mesh", "!peer.toldAddresses", "true"),
    ),
    Clause(
        "LINK-10",
        "sends a head when a link comes up",
        "live/links/head-at-once/joiner",
        Replacing("Peers.link_up", "self.beat()", "pass"),
        Edit("table/mesh", "link.send(this.head());", "this.lastHead.news = `${seat} 0`;"),
    ),
    Clause(
        "LINK-10",
        "sends a head every 2 seconds",
        "live/links/heartbeat/joiner",
        Replacing("SeatInPlay.tick", "self._peers.beat()", "int(now) % 5 or self._peers.beat()"),
        Edit("table/mesh", "HEAD_EVERY = 1.5", "HEAD_EVERY = 5"),
    ),
    *(
        Clause(
            "LINK-10",
            says,
            f"live/links/{case}/joiner",
            in_heads(*python),
            Edit("table/mesh", *guest),
        )
        for says, case, python, guest in [
            (
                "gives its open step",
                "heartbeat",
                ("Head(log.step,", "Head(0,"),
                ('["head", number,', '["head", 0,'),
            ),
            (
                "gives its `prev`",
                "heartbeat",
                ("log.prev,", "log.terms.table,"),
                ("number, prev, held", "number, this.log.terms.id, held"),
            ),
            (
                "shows its own message in `held`",
                "heartbeat",
                ("if seat in spoken", "if seat in spoken and seat != self._me"),
                ("messages.get(seat)?.id", "messages.get(seat === this.seat ? -1 : seat)?.id"),
            ),
            (
                "shows others' messages in `held`",
                "head-without-a-link",
                ("if seat in spoken", "if seat in spoken and seat == self._me"),
                ("messages.get(seat)?.id", "messages.get(seat === this.seat ? seat : -1)?.id"),
            ),
            (
                "shows its links",
                "heartbeat",
                ("int(seat in self._links)", "0"),
                ("Number(this.peers.has(seat))", "0"),
            ),
            (
                "claims no link to a seat that it has none to",
                "head-without-a-link",
                ("seat in self._links", "seat != self._me"),
                ("Number(this.peers.has(seat))", "Number(seat !== this.seat)"),
            ),
            (
                "claims no link to itself",
                "heartbeat",
                ("seat in self._links", "seat in self._links or seat == self._me"),
                ("Number(this.peers.has(seat))", "Number(this.inReach(seat))"),
            ),
            (
                "claims no ending while it plays",
                "heartbeat",
                ("= self.ending", "= Ending.OVER"),
                ("(s) => this.endingOf(s)", "() => 1"),
            ),
        ]
    ),
]

RELAYING = [
    Clause(
        "LINK-11",
        "sends its own messages on every link",
        "live/links/own-messages-on-every-link/joiner",
        Replacing("Peers.spread", "self._send(peer, item)", "peer or self._send(peer, item)"),
        Edit("table/mesh", "toAll || own ||", "toAll || (own && peer.seat === 0) ||"),
    ),
    Clause(
        "LINK-11",
        "takes any seat's message from any link",
        "live/links/through-another-seat/joiner",
        Replacing(
            "Replica._receive_message",
            "{peer, message.seat} <= log.distrusted",
            "peer != message.seat",
        ),
        Edit(
            "table/table", "item.seat === cheat && peer.seat === cheat", "item.seat !== peer.seat"
        ),
    ),
    Clause(
        "LINK-11",
        "ignores a message that it holds",
        "live/links/doubled-frames/joiner",
        closing_on_a_copy("message.seat != self.seat.index"),
        guest_closing_on_a_copy("item.seat !== this.seat"),
    ),
    Clause(
        "LINK-11",
        "ignores its own message",
        "live/links/own-message-returned/joiner",
        closing_on_a_copy("message.seat == self.seat.index"),
        guest_closing_on_a_copy("item.seat === this.seat"),
    ),
    *(
        Clause(
            "LINK-12",
            says,
            f"live/links/{case}/joiner",
            Replacing("Log", *python),
            Edit("table/intake", *guest),
        )
        for says, case, python, guest in [
            (
                "keeps an early message",
                "first-early-message",
                (KEPT_EARLY, "pass"),
                ("this.keepEarly(item);", ";"),
            ),
            (
                "keeps the first that comes",
                "first-early-message",
                ("_early.setdefault(", "_early.__setitem__("),
                ("first === undefined", "true"),
            ),
            (
                "keeps one for each seat",
                "first-early-message",
                (KEPT_EARLY, f"self._early or {KEPT_EARLY}"),
                ("`${step} ${seat}`", "`${step}`"),
            ),
            (
                "applies it when its step opens",
                "first-early-message",
                ("key[0] <= self.step", "key[0] < self.step"),
                ("step <= this.log.open.number", "step < this.log.open.number"),
            ),
            (
                "keeps one for the furthest step",
                "furthest-early-message",
                ("message.step <= self.step + ", "message.step < self.step + "),
                ("item.step <= log.open.number +", "item.step < log.open.number +"),
            ),
            (
                "drops one for any further step",
                "furthest-early-message",
                ("message.step <= self.step + ", "message.step <= self.step + 1 + "),
                ("item.step <= log.open.number +", "item.step <= log.open.number + 1 +"),
            ),
        ]
    ),
    Clause(
        "LINK-12",
        "keeps the link that brings one too early",
        "live/links/furthest-early-message/joiner",
        Replacing(
            "Log._place",
            KEPT_EARLY,
            f"{KEPT_EARLY}\n        else: raise Malformed(code='unknown-frame')",
        ),
        Edit(
            "table/table",
            "peer.received(item);",
            "if (item.step > this.log.open.number + 80) peer.link.close();",
        ),
    ),
    *(
        Clause("LINK-13", says, f"live/links/{case}/joiner", python, Edit("table/peer", *guest))
        for says, case, python, guest in [
            (
                "sends the messages of the head's step",
                "catch-up",
                catching_up("item.step >= head.step", "item.step > head.step"),
                ("this.sendWindow(head.step,", "this.sendWindow(head.step + 1,"),
            ),
            (
                "sends those of later steps",
                "catch-up",
                catching_up("item.step >= head.step", "item.step == head.step"),
                ("step.number >= first", "step.number === first"),
            ),
            (
                "sends other seats' messages",
                "catch-up",
                catching_up(LACKED, f"{LACKED} and item.seat == self._me"),
                (
                    "return !held ||",
                    "if (message.seat === this.seat) return false; return !held ||",
                ),
            ),
            (
                "sends them in order of step",
                "catch-up",
                catching_up(HISTORY, f"reversed([*{HISTORY}])"),
                ("...steps])", "...steps.reverse()])"),
            ),
            (
                "sends them on every head",
                "catch-up",
                Wrapped("Peers.take_head", on_the_first_head_only),
                (
                    "this.head = head;",
                    "if (this.head) return void (this.head = head); this.head = head;",
                ),
            ),
            (
                "goes by the ids in `held`",
                "other-id-held",
                catching_up("item.digest not in head.held", "not head.held[item.seat]"),
                ("!held || !same(held, message.id)", "!held"),
            ),
            (
                "sends its window to a head from before it",
                "whole-window",
                catching_up(LACKED, f"{LACKED} and head.step in log.window"),
                (
                    "this.sendWindow(head.step,",
                    "if (head.step >= this.log.open.number - 80) this.sendWindow(head.step,",
                ),
            ),
            (
                "sends again what a decoy may have displaced",
                "decoy",
                Assuming("Peers._offer", "item step head", True),
                ("if (reached ||", "if (true ||"),
            ),
        ]
    ),
    *(
        Clause("LINK-14", says, f"live/links/{case}/joiner", python, Edit("table/peer", *guest))
        for says, case, python, guest in [
            (
                "sends its window to a head with another `prev`",
                "forked-head",
                catching_up("forked = ", "forked = False and "),
                ("!same(step.prev, head.prev)", "false"),
            ),
            (
                "compares the `prev` of a closed step too",
                "forked-head",
                catching_up("head.step <= log.step", "head.step == log.step"),
                ("step !== undefined &&", "step === this.log.open &&"),
            ),
            (
                "sends it in order of step",
                "forked-head",
                catching_up(HISTORY, f"[*{HISTORY}][::-1 if forked else 1]"),
                ("...steps])", "...(first ? steps : steps.reverse())])"),
            ),
            (
                "sends the first step of its window",
                "whole-window",
                catching_up("since=0 if", "since=log.step - log.terms.version.window + 1 if"),
                ("return this.sendWindow();", "return this.sendWindow(this.log.open.number - 79);"),
            ),
            (
                "sends again what a decoy may have displaced",
                "decoy-and-fork",
                Assuming("Peers._offer", "item step head", True),
                ("if (reached ||", "if (true ||"),
            ),
        ]
    ),
    Clause(
        "LINK-15",
        "passes a message on to a peer with no link to its author",
        "live/links/relaying/joiner",
        Assuming("Peers.spread", "linked", False),
        Edit("table/mesh", "(relayed && peer.seat", "(false && peer.seat"),
    ),
    Clause(
        "LINK-15",
        "goes by the peer's latest head",
        "live/links/relaying/joiner",
        Wrapped("Peers.take_head", with_the_first_links),
        Edit(
            "table/peer",
            "this.head = head;",
            "this.head = { ...head, linked: (this.head ?? head).linked };",
        ),
    ),
    Clause(
        "LINK-15",
        "passes on a message that came early",
        "live/links/relaying-an-early-message/joiner",
        Replacing(
            "Replica._absorb",
            "self.peers.spread(item)",
            "item is accepted[0].item and self.peers.spread(item)",
        ),
        Edit(
            "table/intake",
            "this.takeRipe());) this.admit(message)",
            "this.takeRipe());) this.log.take(message, this.random)",
        ),
    ),
]

ENDING = [
    Clause("LINK-16", says, f"live/{case}/joiner", python, guest)
    for says, case, python, guest in [
        (
            "sends a verdict on every link",
            "links/ending-by-a-fork",
            Replacing("Peers.announce_ending", "in self._links", "in list(self._links)[:1]"),
            Edit(
                "table/mesh", "this.sendEnding(peer);\n\n", "peer.seat || this.sendEnding(peer);\n"
            ),
        ),
        (
            "sends with a verdict what has crossed the link",
            "links/ending-by-a-fork",
            handing_over("self._links[peer].known.clear()", "pass"),
            Edit("table/mesh", "if (verdict) peer.forgetDeliveries();", ""),
        ),
        (
            "sends its window in order of step",
            "links/ending-by-a-fork",
            handing_over("log.history()", "reversed([*log.history()])"),
            Edit("table/peer", "...steps])", "...(this.log.verdict ? steps.reverse() : steps)])"),
        ),
        (
            "sends the proof after the window",
            "links/ending-by-a-fork",
            handing_over(
                "self._links[peer].known.clear()",
                "self._links[peer].known.clear(); self._send_frame(peer, log.fault.evidence.frame)\n"
                "        return [self._send(peer, item) for item in log.history()]",
            ),
            Edit(
                "table/mesh",
                "peer.sendWindow();\n    if (verdict) peer.link.send(verdict.frame);",
                "if (verdict) peer.link.send(verdict.frame); peer.sendWindow();",
            ),
        ),
        *(
            (
                f"sends the {proof} that proves the fault",
                case,
                handing_over(
                    "self._send_frame(peer, ",
                    f"{proof!r}.encode() in log.fault.evidence.frame[:10] or self._send_frame(peer, ",
                ),
                Edit(
                    "table/mesh",
                    "if (verdict) peer.link.send",
                    f"if (verdict && verdict.frame[2] !== {ord(proof[0])}) peer.link.send",
                ),
            )
            for proof, case in [
                ("fork", "links/ending-by-a-fork"),
                ("message", "links/ending-by-a-lie"),
                ("conflict", "links-2/ending-by-a-conflict"),
            ]
        ),
        (
            "sends a head last",
            "links/ending-by-a-fork",
            Replacing("Peers.announce_ending", "self.beat()", "pass"),
            Edit(
                "table/mesh",
                "      this.sendAll(this.head());",
                "if (!fresh) this.sendAll(this.head());",
            ),
        ),
        (
            "shows a verdict in its head",
            "links/ending-by-a-fork",
            in_heads("= self.ending", "= min(self.ending, Ending.OVER)"),
            Edit("table/mesh", "this.log.verdict ? 2", "this.log.verdict ? 1"),
        ),
        (
            "shows another ending in its head",
            "links/ending-by-leaving",
            in_heads("= self.ending", "= Ending.PROOF if log.fault else Ending.NONE"),
            Edit("table/mesh", "Number(this.log.ended)", "0"),
        ),
        (
            "sends its window when a seat has gone",
            "links/ending-by-leaving",
            Assuming("Peers._hand_over", "forfeited", False),
            Edit("table/mesh", 'someoneHasGone ? "gone" : null', "null"),
        ),
        (
            "sends a verdict on a later link",
            "links/verdict-on-a-later-link",
            Replacing(
                "Peers.link_up", "self._hand_over(peer)", "self._log.fault or self._hand_over(peer)"
            ),
            Edit("table/mesh", "this.told === null", 'this.told !== "gone"'),
        ),
        (
            "sends a seat's going on a later link",
            "links/leaving-on-a-later-link",
            Replacing(
                "Peers.link_up",
                "self._hand_over(peer)",
                "self._log.fault and self._hand_over(peer)",
            ),
            Edit("table/mesh", "this.told === null", 'this.told === null || this.told === "gone"'),
        ),
        (
            "sends each goodbye",
            "links/leaving-on-a-later-link",
            Replacing("Log.history", "yield from self.goodbyes.values()", "pass"),
            ONLY_VERSION_2,
        ),
        (
            "sends the goodbyes after the window",
            "links/leaving-on-a-later-link",
            Wrapped(
                "Log.history", lambda _, log, since=0: [*log.goodbyes.values(), *log.recent(since)]
            ),
            ONLY_VERSION_2,
        ),
        (
            "sends the folds before the window",
            "links-2/leaving-on-a-later-link",
            handing_over(
                "log.history()", "sorted(log.history(), key=lambda item: item.tag == 'fold')"
            ),
            Edit(
                "table/peer",
                GUEST_SENDS,
                "for (const signed of [...steps, ...this.log.folds.values()])",
            ),
        ),
        (
            "sends each step's ballots after its messages",
            "links-2/ending-by-a-fork",
            handing_over(
                "log.history()", "sorted(log.history(), key=lambda item: item.tag == 'message')"
            ),
            Edit(
                "table/peer",
                "...steps])",
                '...steps.sort((a, b) => +(a.tag === "message") - +(b.tag === "message"))])',
            ),
        ),
    ]
]

VERSIONS = [
    *(
        Clause(
            "LINK-17",
            f"refuses `{tag}` in version 2",
            f"live/links-2/{tag}/joiner",
            ignoring(tag.encode()),
            guest_ignoring(tag),
        )
        for tag in ("goodbye", "again")
    ),
    Clause(
        "LINK-17",
        "refuses the frames of version 2 in version 1",
        "live/links/frames-of-version-2/joiner",
        Without("frame-of-another-version"),
        ONLY_VERSION_2,
    ),
    Clause(
        "LINK-17",
        "goes by the table's version, and not the link's",
        "live/lobby-2/older-table-on-a-newer-link/opener",
        Replacing(
            "Table.receive",
            "self._links.get(seat) is link",
            "self._links.get(seat) is link and (link.version == 1 or b'guessed' not in frame)",
        ),
        ONLY_VERSION_2,
    ),
    Clause(
        "LINK-17",
        "refuses a body for version 1 in version 2",
        "live/links-2/version-1-body/joiner",
        Without("signed-for-another-version"),
        Edit("wire/signed", "version === VERSION", "true"),
    ),
    Clause(
        "LINK-17",
        "refuses a body for version 2 in version 1",
        "live/links/frames-of-version-2/joiner",
        Without("signed-for-another-version"),
        ONLY_VERSION_2,
    ),
    Clause(
        "LINK-17",
        "offers no lower version in a `rejoin`",
        "live/links-2/rejoin-in-one-version/joiner",
        Replacing("Mesh._call", REJOIN, "Hello('rejoin', terms.table, 1, terms.version.number)"),
        Edit("net/call", '"spar", VERSION,', '"spar", 1,'),
        guest_case="live/websocket-2/only-dials/portless",
    ),
    Clause(
        "LINK-17",
        "offers no higher version in a `rejoin`",
        "live/links-2/rejoin-in-version-1/joiner",
        Replacing("Mesh._call", REJOIN, "Hello('rejoin', terms.table, terms.version.number, 2)"),
        ONLY_VERSION_2,
    ),
]

PORTLESS = [
    Clause(requirement, says, f"live/websocket-2/{case}/portless", python, guest)
    for requirement, says, case, python, guest in [
        (
            "LINK-21",
            "dials by WebSocket",
            "only-dials",
            Assuming("Call._try", "PORTLESS", False),
            Covered("it has no other kind of socket"),
        ),
        (
            "LINK-21",
            "gives no address in `sit`",
            "only-dials",
            Replacing("apply_for_a_seat", "node.door.addresses_for(link)", "(node.door.bound,)"),
            Edit("lobby/joiner", "us.nonce, []", f"us.nonce, {GUEST_OPENER_PORT}"),
        ),
        (
            "LINK-21",
            "gives no address on a table link",
            "only-dials",
            Replacing(
                "Mesh._adopt", "self._node.door.addresses_for(link)", "(self._node.door.bound,)"
            ),
            Edit("table/mesh", '"addresses", []', f'"addresses", {GUEST_OPENER_PORT}'),
        ),
        (
            "LINK-22",
            "dials every seat, and not the opener alone",
            "every-link-lost",
            Replacing(
                "Mesh._keep_up", "seat not in self._links", "seat not in self._links and not seat"
            ),
            Edit("table/mesh", "other !== seat", "other === 0"),
        ),
        (
            "LINK-22",
            "dials when it has no link at all",
            "every-link-lost",
            Replacing(
                "Mesh._keep_up",
                "seat not in self._links",
                "seat not in self._links and self._links",
            ),
            Edit("table/mesh", GUEST_DIALS, f"!this.peers.size || {GUEST_DIALS}"),
        ),
        (
            "LINK-22",
            "dials at a seat's latest addresses",
            "moved-seat",
            Wrapped("Mesh.__init__", first_addresses_only),
            Edit("table/mesh", "!peer.toldAddresses", "false"),
        ),
    ]
]

CLAUSES = [*DIALLING, *HEADS, *RELAYING, *ENDING, *VERSIONS, *PORTLESS]
