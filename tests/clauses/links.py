"""The clauses of specs/links.md."""

from dataclasses import replace

from wsproto.events import BytesMessage

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Assuming, Without, Wrapped, inside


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


CLAUSES = [
    Clause(
        "LINK-2",
        "newer version only",
        "live/lobby/newer-version-only/opener",
        python=Wrapped("Hello.offers", lambda *_: True),
    ),
    Clause(
        "LINK-4",
        "trailing byte",
        "spake2/trailing-byte",
        python=Without("spake2-message-not-33-bytes"),
    ),
    Clause(
        "LINK-4",
        "reflected",
        "spake2/reflected",
        guest=Edit("crypto/spake2", "!same(theirs, ours)", "true"),
    ),
    Clause(
        "LINK-4",
        "mixed order",
        "spake2/mixed-order",
        guest=Edit("crypto/spake2", "point.isTorsionFree()", "true"),
    ),
    Clause(
        "LINK-6",
        "impostor",
        "live/links/impostor/joiner",
        python=inside("read_identity", "check_signature", lambda *_: None),
    ),
    Clause(
        "LINK-6",
        "stranger",
        "live/links-2/stranger/joiner",
        guest=Edit("net/dialler", "same(result.key, this.key)", "true"),
    ),
    Clause(
        "LINK-6",
        "impostor",
        "live/links-2/impostor/joiner",
        guest=Edit(
            "net/call",
            'must(verifies(key, digest("link"',
            'must(true || verifies(key, digest("link"',
        ),
    ),
    Clause(
        "LINK-18",
        "portless seat",
        "live/websocket-2/portless-seat/opener",
        python=Assuming("Door._take", "isupper", True),
    ),
    Clause(
        "LINK-18",
        "any origin and no extension",
        "live/websocket-2/any-origin-and-no-extension/opener",
        python=Wrapped("acceptance", for_no_other_origin),
    ),
    Clause(
        "LINK-18",
        "any origin and no extension",
        "live/websocket-2/any-origin-and-no-extension/joiner",
        python=Wrapped("acceptance", with_an_extension),
    ),
    Clause(
        "LINK-19",
        "fragments",
        "live/websocket-2/fragments/joiner",
        python=reading(lambda part: part.message_finished),
    ),
    Clause(
        "LINK-19",
        "long backlog",
        "live/websocket-2/long-backlog/joiner",
        python=Wrapped("WebSocket.send_all", in_one_message),
    ),
    Clause(
        "LINK-20",
        "text message",
        "live/websocket-2/text-message/joiner",
        python=reading(lambda part: not isinstance(part.data, str)),
    ),
    Clause(
        "LINK-20",
        "oversized message",
        "live/websocket-2/oversized-message/joiner",
        python=Without("websocket-message-too-long"),
    ),
    Clause(
        "LINK-20",
        "oversized request",
        "live/websocket-2/oversized-request/joiner",
        python=Assuming("RequestReader.feed", "HTTP_HEAD", False),
    ),
    Clause(
        "LINK-21",
        "only dials",
        "live/websocket-2/only-dials/portless",
        python=Wrapped("Door.addresses", lambda _, door: (door.bound,)),
    ),
    Clause(
        "LINK-22",
        "moved seat",
        "live/websocket-2/moved-seat/portless",
        python=Wrapped("Mesh.__init__", first_addresses_only),
    ),
]
