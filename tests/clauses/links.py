"""The clauses of specs/links.md on one connection: frames, the handshake and WebSockets.

Those on a table's links together are in mesh.py.
"""

from dataclasses import replace

from wsproto.events import BytesMessage

from tests.clauses.clause import Clause, Covered, Edit, Unbound
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped

NO_PORT = Unbound("it takes no calls")
ONLY_VERSION_2 = Unbound("it speaks version 2 alone")
NO_LONGER_FRAME = Covered("no well-formed frame is that long")
THE_LIBRARY = Covered("the spake2 library makes this check")
THE_BROWSER = Covered("the browser's WebSocket does this")


def at_the_door(requirement, says, case, python):
    return Clause(requirement, says, case, python, NO_PORT)


def passing_over(code):
    """A table that ignores the frames which are malformed in this way."""
    return Replacing(
        "SeatInPlay.receive",
        "self._out.add(Drop(peer, error.code))",
        f"if error.code == {code!r}: return\n        self._out.add(Drop(peer, error.code))",
    )


def any_length(array, reader):
    return Edit(
        "table/peer",
        f"vector({array}, seats, {reader}",
        f"vector({array}, ({array} as unknown[]).length, {reader}",
    )


def staying_open_after(status):
    return Replacing(
        "Door._greet",
        "if admit:",
        f"if not admit and status == {status!r}: await trio.sleep_forever()\n        if admit:",
    )


def trusting_a(dialler):
    def read_identity(real, data, hashed, role):
        return real.__globals__["unpack"](data)[0] if role == dialler else real(data, hashed, role)

    return Wrapped("read_identity", read_identity)


def in_either_role(real, data, hashed, role):
    try:
        return real(data, hashed, role)
    except real.__globals__["Malformed"]:
        return real(data, hashed, not role)


def taking_strangers(when):
    return Replacing(
        "Mesh._secure",
        "link.key not in self._seats",
        f"(self._seats.setdefault(link.key, 0) < 0 if {when} else link.key not in self._seats)",
    )


def with_an_extension(real, request):
    return real(request)[:-2] + b"Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n"


def for_no_other_origin(real, request):
    return real(replace(request, headers={}) if "origin" in request.headers else request)


def for_no_other_host(real, request):
    is_ours = request.headers["host"].startswith("127.")
    return real(request if is_ours else replace(request, headers={}))


def no_websocket_to(purpose):
    return Replacing(
        "Door._greet",
        "version = agreed_with",
        f"if hello.purpose == {purpose!r} and hasattr(wire.stream, 'tcp'): return None\n"
        "        version = agreed_with",
    )


def reading(keeps):
    """An end of a WebSocket that passes over some parts of messages."""
    return Wrapped("Framing.read", lambda real, *args: filter(keeps, real(*args)))


def in_one_message(_, web, data):
    return web.tcp.send_all(web.framing.write(BytesMessage(bytes(data))))


UNCHECKED_SIGNATURE = Edit(
    "net/call", 'must(verifies(key, digest("link"', 'must(true || verifies(key, digest("link"'
)
HEEDING_KEEP_ALIVES = Replacing("Link.receive", "if frame:", "if True:")
GUEST_HEEDING_KEEP_ALIVES = Edit("net/link", "plain.length > 0", "true")

FRAMES = [
    Clause(
        "LINK-1",
        "reads a frame that is split",
        "live/links/split-frames/joiner",
        Replacing("Wire.receive", "len(buffer) >= 2 + size", "len(buffer) >= min(9, 2 + size)"),
        Edit("net/connection", "end <= this.buffer.length", "true"),
    ),
    at_the_door(
        "LINK-1",
        "reads a hello whose length is split",
        "live/lobby/hello-in-pieces/opener",
        Replacing("Door._take", "Wire(stream, start)", "Wire(stream, start.ljust(2, b'\\0'))"),
    ),
    Clause(
        "LINK-1",
        "reads frames that are joined, even across `begin`",
        "live/lobby/begin-joined-to-table-frames/joiner",
        Replacing(
            "Mesh._adopt",
            "self._links[seat] = link",
            "self._links[seat] = link; link.wire._buffer.clear()",
        ),
        Edit("table/mesh", "const peer = new Peer(", "while (link.read()); const peer = new Peer("),
    ),
    at_the_door(
        "LINK-1",
        "keeps to 512 bytes before the handshake, as an opener",
        "live/lobby/oversized-hello/opener",
        Replacing("GREETING_FRAME", "512", "33016"),
    ),
    at_the_door(
        "LINK-1",
        "keeps to 512 bytes before the handshake, at a table",
        "live/lobby/oversized-hello/joiner",
        Replacing("GREETING_FRAME", "512", "513"),
    ),
    Clause(
        "LINK-1",
        "keeps to 512 bytes before the handshake, as a dialler",
        "live/lobby/oversized-answer/joiner",
        NO_LONGER_FRAME,
        Edit("net/call", "MAX_PLAIN_FRAME = 512", "MAX_PLAIN_FRAME = 33_016"),
    ),
    at_the_door(
        "LINK-1",
        "takes a hello of 512 bytes",
        "live/lobby/longest-hello/opener",
        Replacing("GREETING_FRAME", "512", "511"),
    ),
    Clause(
        "LINK-1",
        "keeps to 33,016 bytes after the handshake",
        "live/links/one-byte-too-many/joiner",
        NO_LONGER_FRAME,
        NO_LONGER_FRAME,
    ),
    Clause(
        "LINK-1",
        "takes the longest frame that is well formed",
        "live/links/longest-frame/joiner",
        Replacing("FRAME", "33000", "32768"),
        Edit("net/link", "MAX_FRAME = 33_016", "MAX_FRAME = 32_768"),
    ),
    Clause(
        "LINK-1",
        "closes on a frame that does not decrypt",
        "live/links/undecryptable-frame/joiner",
        Replacing(
            "Link.receive", "raise Malformed(code='frame-does-not-decrypt') from None", "continue"
        ),
        Edit("crypto/noise", 'must(false, "frame-does-not-decrypt");', "return NOTHING;"),
    ),
    at_the_door(
        "LINK-1",
        "closes on a malformed hello",
        "live/lobby/hello-of-another-protocol/opener",
        Without("not-a-greeting"),
    ),
    at_the_door(
        "LINK-1",
        "closes on an unknown tag, as an opener",
        "live/lobby/malformed-frames/opener",
        Replacing("Opener.receive", "frame = None", "return"),
    ),
    at_the_door(
        "LINK-1",
        "closes on a `sit` with a bad name",
        "live/lobby/malformed-frames/opener",
        Replacing("read_lobby_frame", "Sit(read_name(name)", "Sit(name"),
    ),
    at_the_door(
        "LINK-1",
        "closes on a `sit` with a bad address",
        "live/lobby/malformed-frames/opener",
        Replacing(
            "read_lobby_frame",
            "binary(nonce), read_addresses(addresses)",
            "binary(nonce), (Address(*addresses[0]),)",
        ),
    ),
    *(
        Clause(
            "LINK-1",
            f"closes on {what}, as a joiner in the lobby",
            f"live/lobby/{case}/joiner",
            Replacing(
                "Joiner.receive",
                "self._receive(data)",
                f"{tag!r} in data[:9] or self._receive(data)",
            ),
            Edit(
                "lobby/joiner",
                "      default:",
                f'      case "{tag.decode()}": return undefined;\ndefault:',
            ),
        )
        for what, case, tag in [
            ("an unknown tag", "unknown-frame", b"gossip"),
            ("a table frame", "head-before-begin", b"head"),
        ]
    ),
    *(
        Clause(
            "LINK-1",
            f"closes on `{tag}` on a link of version 1",
            f"live/{group}/{tag}-in-version-1/joiner",
            Replacing(
                "Joiner._receive", f"{pattern} if self._host.version > 1", f"{pattern} if True"
            ),
            ONLY_VERSION_2,
        )
        for tag, group, pattern in [
            ("older", "lobby", "Older(names)"),
            ("door", "lobby", "Doorway(code, seats)"),
            ("playing", "lobby-2", "as playing"),
        ]
    ),
    Clause(
        "LINK-1",
        "closes on an unknown tag at a table",
        "live/links/unknown-frame/joiner",
        passing_over("unknown-frame"),
        Edit(
            "table/mesh",
            "} else {\n      this.listener",
            '} else if (tag !== "gossip") {\nthis.listener',
        ),
    ),
    Clause(
        "LINK-1",
        "closes on a lobby frame at a table",
        "live/links/lobby-frame/joiner",
        Replacing(
            "SeatInPlay.receive",
            "peer not in self._peers",
            "peer not in self._peers or data[2:] == b'begin'",
        ),
        Edit(
            "table/mesh",
            "} else {\n      this.listener",
            '} else if (tag !== "begin") {\nthis.listener',
        ),
    ),
    Clause(
        "LINK-1",
        "checks a head's lengths",
        "live/links/head-of-another-size/joiner",
        Without("head-of-another-size"),
        Edit(
            "table/mesh",
            "readHead(frame, this.seats.length)",
            "readHead(frame, (frame as unknown[][])[3].length)",
        ),
    ),
    *(
        Clause(
            "LINK-1",
            f"checks the length of a head's `{array}`",
            "live/links/head-of-another-size/joiner",
            Replacing("Peers.take_head", f"len(head.{array}) == ", ""),
            any_length(array, reader),
        )
        for array, reader in [("held", "(id)"), ("linked", "flag"), ("endings", "(ending)")]
    ),
    *(
        Clause(
            "LINK-1",
            f"checks {what}",
            "live/links/head-out-of-range/joiner",
            Replacing("_read_any", *python),
            Edit("table/peer", *guest),
        )
        for what, python, guest in [
            ("a head's `prev`", ("binary(prev)", "prev"), ("bin32(prev)", "prev as Bytes")),
            ("the ids in `held`", ("binary(item)", "item"), ("optional(id, bin32)", "id as Bytes")),
            (
                "the items of `linked`",
                ("integer(item, 0, 1)", "item"),
                ("seats, flag", "seats, Boolean"),
            ),
            (
                "the items of `endings`",
                ("integer(item, 0, 2)", "min(item, 2)"),
                ("int(ending, 0, 2)", "int(ending)"),
            ),
        ]
    ),
    *(
        Clause(
            "LINK-1",
            f"closes on {what}",
            "live/links/bad-addresses/joiner",
            Replacing("read_addresses", *python),
            Edit("net/addresses", *guest),
        )
        for what, python, guest in [
            ("nine addresses", ("MAX_ADDRESSES", "9"), ("MAX_ADDRESSES = 8", "MAX_ADDRESSES = 9")),
            ("a host's name", ("ip_address(host)", "pass"), ("IPV4.test(host)", "true")),
            (
                "a zone",
                ("'%' in string(host)", "False"),
                ("ipv6 || ", 'ipv6 || host.includes("%") || '),
            ),
            ("port 0", ("port, 1,", "port, 0,"), ("port, 1,", "port, 0,")),
            ("port 65,536", ("65535", "65536"), ("65_535", "65_536")),
        ]
    ),
    Clause(
        "LINK-1",
        "loses only the link to a malformed frame",
        "live/links/unknown-frame/joiner",
        Replacing(
            "SeatInPlay.receive",
            "self._peers.link_down(peer)",
            "self._peers.link_down(peer); self._replica.leave()",
        ),
        Edit(
            "table/mesh",
            "peer.link.close();",
            "peer.link.close(); this.diallers.delete(peer.seat);",
        ),
    ),
]

GREETING = [
    at_the_door(requirement, says, f"live/{case}", python)
    for requirement, says, case, python in [
        (
            "LINK-2",
            "refuses versions above its own",
            "lobby/newer-version-only/opener",
            Replacing("Hello.offers", "self.lowest <= version", "version"),
        ),
        (
            "LINK-2",
            "refuses versions above its own at a table",
            "lobby/newer-version-only/joiner",
            Replacing(
                "Door._greet", "if version else", "if version or hello.purpose == 'rejoin' else"
            ),
        ),
        (
            "LINK-2",
            "refuses versions below its own",
            "lobby/older-version-only/opener",
            Replacing("Hello.offers", "version <= self.highest", "version"),
        ),
        (
            "LINK-2",
            "takes a range that starts below its versions",
            "lobby/range-of-versions/opener",
            Replacing("agreed_with", "theirs.offers", "theirs.lowest.__eq__"),
        ),
        (
            "LINK-2",
            "takes a range that ends above its versions",
            "lobby/newer-versions-too/opener",
            Replacing("agreed_with", "theirs.offers", "theirs.highest.__eq__"),
        ),
        (
            "LINK-2",
            "answers with the highest that both speak",
            "lobby-2/highest-in-common/opener",
            Replacing("agreed_with", "max(", "min("),
        ),
        (
            "LINK-2",
            "answers with no version that the dialler lacks",
            "lobby-2/highest-in-common/opener",
            Replacing("Door._greet", "version or max(", "max("),
        ),
        (
            "LINK-2",
            "names its own highest in a refusal",
            "lobby-2/highest-in-common/opener",
            Replacing("Door._greet", "max(self.versions)", "min(self.versions)"),
        ),
        (
            "LINK-3",
            "answers a probe with a listing",
            "lobby/probe/opener",
            Replacing("Hosting._on_probe", "self._opener.listing", "None"),
        ),
        (
            "LINK-3",
            "lists the seats that are free now",
            "lobby/probe/opener",
            Replacing(
                "Hosting._on_probe", "self._opener.listing", "self._opener.listing._replace(free=2)"
            ),
        ),
        (
            "LINK-3",
            "gives a listing to a probe alone",
            "lobby/wrong-number/opener",
            Replacing("Hosting._on_join", "else None", "else None, self._opener.listing"),
        ),
        ("LINK-3", "closes after a probe", "lobby/probe/opener", staying_open_after("ok")),
        (
            "LINK-3",
            "closes after a refusal",
            "lobby/wrong-number/opener",
            staying_open_after("unknown"),
        ),
        (
            "LINK-3",
            "refuses a wrong number",
            "lobby/wrong-number/opener",
            Assuming("Opener.status_for", "number", False),
        ),
        (
            "LINK-3",
            "refuses a wrong table",
            "lobby/unknown-table/joiner",
            Assuming("Mesh._on_rejoin", "target", False),
        ),
        (
            "LINK-3",
            "refuses an unknown purpose",
            "lobby/unknown-purpose/opener",
            Replacing("Door._reply", "'unknown'", "'ok'"),
        ),
        (
            "LINK-3",
            "answers `full` in its lobby",
            "lobby/full-lobby/opener",
            Assuming("Opener.status_for", "holding", True),
        ),
        (
            "LINK-3",
            "answers `full` for the right number alone",
            "lobby/full-lobby/opener",
            Replacing(
                "Opener.status_for",
                "number not in self.numbers",
                "number not in self.numbers and self.listing.free",
            ),
        ),
        (
            "LINK-3",
            "answers `full` once the table has begun",
            "lobby/full-table/opener",
            Replacing("Hosting.run", "pop('probe', None)", "pop('join', None)"),
        ),
    ]
]

HANDSHAKE = [
    Clause(
        "LINK-4",
        "derives the dialler's key",
        "spake2/side-a",
        Replacing(
            "Spake.__init__", "b'spar joiner', b'spar opener'", "b'spar opener', b'spar joiner'"
        ),
        Edit("crypto/spake2", '"spar joiner", "spar opener"', '"spar opener", "spar joiner"'),
    ),
    Clause(
        "LINK-4",
        "derives the listener's key",
        "spake2/side-b",
        Replacing("Spake.__init__", "else spake2.SPAKE2_B", "else spake2.SPAKE2_A"),
        Edit("crypto/spake2", ": [theirs, ours]", ": [ours, theirs]"),
    ),
    Clause(
        "LINK-4",
        "refuses a frame that has not 33 bytes",
        "spake2/trailing-byte",
        Replacing("Spake.finish", "if len(theirs) != 33:", "theirs = theirs[:33]\n    if False:"),
        Edit(
            "crypto/spake2",
            "const theirs = frame.subarray(1);",
            "const theirs = (frame = frame.subarray(0, 33)).subarray(1);",
        ),
    ),
    Clause(
        "LINK-4",
        "refuses its own side's letter",
        "spake2/same-side",
        Replacing(
            "Spake.finish",
            "self._state.finish(theirs)",
            "self._state.finish(bytes([self.message[0] ^ 3]) + theirs[1:])",
        ),
        Edit("crypto/spake2", "frame[0] === other.charCodeAt(0)", "true"),
    ),
    Clause(
        "LINK-4",
        "refuses its own point",
        "spake2/reflected",
        THE_LIBRARY,
        Edit("crypto/spake2", "!same(theirs, ours)", "true"),
    ),
    Clause(
        "LINK-4",
        "refuses the identity",
        "spake2/identity",
        THE_LIBRARY,
        Edit("crypto/spake2", "!point.is0()", "true"),
    ),
    Clause(
        "LINK-4",
        "refuses a point of another order",
        "spake2/mixed-order",
        THE_LIBRARY,
        Edit("crypto/spake2", "point.isTorsionFree()", "true"),
    ),
    Clause(
        "LINK-4",
        "refuses another encoding of the identity",
        "spake2/identity-as-p-plus-1",
        Assuming("Spake.finish", "to_bytes", False),
        Covered("it refuses the identity, however that is written"),
    ),
    at_the_door(
        "LINK-5",
        "sends an empty frame on a wrong code",
        "live/lobby/wrong-code/opener",
        Replacing("Greeted.secure", "await wire.send(b'')", "pass"),
    ),
    at_the_door(
        "LINK-5",
        "sends an empty frame on a wrong link key",
        "live/links/wrong-link-key/joiner",
        Replacing("Greeted.secure", "await wire.send(b'')", "await wire.send(bytes(48))"),
    ),
    at_the_door(
        "LINK-5",
        "closes after the empty frame",
        "live/lobby/wrong-code/opener",
        Replacing(
            "Greeted.secure",
            "await wire.send(b'')",
            "await wire.send(b''); await trio.sleep_forever()",
        ),
    ),
    at_the_door(
        "LINK-6", "verifies a joiner's identity", "live/lobby/unproved-key/opener", trusting_a(True)
    ),
    Clause(
        "LINK-6",
        "verifies the opener's identity",
        "live/lobby/unproved-key/joiner",
        trusting_a(False),
        UNCHECKED_SIGNATURE,
    ),
    at_the_door(
        "LINK-6",
        "verifies the identity of a seat that dials",
        "live/links/impostor/joiner",
        trusting_a(True),
    ),
    Clause(
        "LINK-6",
        "verifies the identity of a seat that answers",
        "live/links/impostor-answers/joiner",
        trusting_a(False),
        UNCHECKED_SIGNATURE,
        guest_case="live/links-2/impostor/joiner",
    ),
    Clause(
        "LINK-6",
        "takes no signature for the other role",
        "live/links/other-role/joiner",
        Wrapped("read_identity", in_either_role),
        Edit(
            "net/call",
            'must(verifies(key, digest("link"',
            'must(verifies(key, digest("link", session.hash, "dialler"), bin(signature, 64)) || verifies(key, digest("link"',
        ),
    ),
    at_the_door(
        "LINK-6",
        "takes a call from no key but a seat's",
        "live/links/stranger/joiner",
        taking_strangers("not greeted.dialler"),
    ),
    Clause(
        "LINK-6",
        "takes an answer from no key but a seat's",
        "live/links/stranger-answers/joiner",
        taking_strangers("greeted.dialler"),
        Edit(
            "net/dialler", "same(result.key, this.key)", "Object.assign(result, { key: this.key })"
        ),
        guest_case="live/links-2/stranger/joiner",
    ),
    at_the_door(
        "LINK-7",
        "sends keep-alives as an opener in the lobby",
        "live/lobby/keep-alive/opener",
        Replacing("Link._keep_watch", "self.send(b'')", "self.dialled and self.send(b'')"),
    ),
    Clause(
        "LINK-7",
        "sends keep-alives as a joiner in the lobby",
        "live/lobby/keep-alive/joiner",
        Replacing("Link._keep_watch", "self.send(b'')", "self.dialled or self.send(b'')"),
        Edit("net/link", "this.send(new Uint8Array())", "return undefined"),
    ),
    Clause(
        "LINK-7",
        "sends them every 2 seconds",
        "live/lobby/keep-alive/joiner",
        Replacing("KEEPALIVE", "KEEPALIVE = ", "KEEPALIVE = 3 + "),
        Edit("net/link", "KEEP_ALIVE = 1.5", "KEEP_ALIVE = 5"),
    ),
    Clause(
        "LINK-7",
        "sends something at a table",
        "live/links/heartbeat/joiner",
        Covered("its heads do"),
        Covered("its heads do"),
    ),
    at_the_door(
        "LINK-7",
        "ignores keep-alives as an opener",
        "live/lobby/keep-alives-ignored/opener",
        HEEDING_KEEP_ALIVES,
    ),
    *(
        Clause(
            "LINK-7",
            f"ignores keep-alives {where}",
            f"live/{group}/keep-alives-ignored/joiner",
            HEEDING_KEEP_ALIVES,
            GUEST_HEEDING_KEEP_ALIVES,
        )
        for where, group in [("as a joiner", "lobby"), ("at a table", "links")]
    ),
]

WEBSOCKETS = [
    *(
        at_the_door(
            "LINK-18",
            f"takes a `{purpose}` by WebSocket",
            f"live/websocket-2/{case}",
            no_websocket_to(purpose),
        )
        for purpose, case in [
            ("join", "portless-seat/opener"),
            ("probe", "probe/opener"),
            ("rejoin", "rejoin-and-knock/joiner"),
            ("knock", "rejoin-and-knock/joiner"),
        ]
    ),
    *(
        at_the_door(
            "LINK-18",
            says,
            f"live/websocket-2/any-origin-and-no-extension/{role}",
            Wrapped("acceptance", acceptance),
        )
        for says, role, acceptance in [
            ("takes any `Origin`", "opener", for_no_other_origin),
            ("takes any `Host`", "opener", for_no_other_host),
            ("agrees to no extension", "joiner", with_an_extension),
        ]
    ),
    at_the_door(
        "LINK-18",
        "takes a request of 8,192 bytes",
        "live/websocket-2/any-origin-and-no-extension/joiner",
        Replacing("HTTP_HEAD", "8192", "8191"),
    ),
    Clause(
        "LINK-19",
        "reads a message in fragments",
        "live/websocket-2/fragments/joiner",
        reading(lambda part: part.message_finished),
        THE_BROWSER,
    ),
    Clause(
        "LINK-19",
        "reads a frame in several messages, some empty",
        "live/websocket-2/fragments/joiner",
        Assuming("WebSocket.receive_some", "part data", True),
        Edit(
            "net/connection",
            "this.buffer, ...this.arrived.splice(0, 1000)",
            "this.arrived.shift()!",
        ),
    ),
    Clause(
        "LINK-19",
        "reads many frames in a message of 65,536 bytes",
        "live/websocket-2/longest-message/joiner",
        Replacing("Framing.read", "self._size > limits", "self._size >= limits"),
        Edit("net/connection", "bytes.length > MAX_MESSAGE", "bytes.length >= MAX_MESSAGE"),
    ),
    Clause(
        "LINK-19",
        "sends binary messages alone",
        "live/websocket-2/fragments/joiner",
        Replacing(
            "WebSocket.send_all",
            "self.framing.write(message)",
            "self.framing.write(message) + self.framing.write(events.TextMessage(''))",
        ),
        Edit(
            "browser/platform",
            "socket.send(bytes as Uint8Array<ArrayBuffer>)",
            '[bytes, ""].forEach((each) => socket.send(each))',
        ),
    ),
    Clause(
        "LINK-19",
        "sends no message of over 65,536 bytes",
        "live/websocket-2/long-backlog/joiner",
        Wrapped("WebSocket.send_all", in_one_message),
        Covered("it sends each frame as a message of its own"),
    ),
    Clause(
        "LINK-20",
        "closes on a text message",
        "live/websocket-2/text-message/joiner",
        reading(lambda part: not isinstance(part.data, str)),
        Edit("browser/platform", "? fail()", "? undefined"),
    ),
    Clause(
        "LINK-20",
        "closes on a message of over 65,536 bytes",
        "live/websocket-2/oversized-message/joiner",
        Without("websocket-message-too-long"),
        Edit("net/connection", "bytes.length > MAX_MESSAGE", "false"),
    ),
    Clause(
        "LINK-20",
        "adds up the fragments of a message",
        "live/websocket-2/oversized-in-fragments/joiner",
        Replacing("Framing.read", "event.message_finished", "event.frame_finished"),
        THE_BROWSER,
    ),
    at_the_door(
        "LINK-20",
        "closes on a request of over 8,192 bytes",
        "live/websocket-2/oversized-request/joiner",
        Assuming("RequestReader.feed", "HTTP_HEAD", False),
    ),
]

CLAUSES = [*FRAMES, *GREETING, *HANDSHAKE, *WEBSOCKETS]
