"""Targets for what a stranger can send to a door by HTTP. The first byte sizes each read."""

from unittest.mock import patch

from wsproto import events
from wsproto.connection import CLIENT, SERVER

from spar_node import limits
from spar_node.net.http import RequestReader
from spar_node.net.websocket import Framing, acceptance

REQUESTS = [
    b"\x07GET /?x HTTP/1.1\r\nHost: [::1]:7727\r\nAccept-Encoding: br, gzip;q=0.5\r\n\r\n",
    b"\xffGET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n\x82\x80",
]


def _pieces(data):
    size = 1 + data[0] ** 2 // 16 if data else 1
    return (data[start : start + size] for start in range(1, len(data), size))


def http(data):
    reader, size = RequestReader(), 0
    for piece in _pieces(data):
        size += len(piece)
        if request := reader.feed(piece):
            assert size - len(request.rest) <= limits.HTTP_HEAD
            assert request.takes_gzip in (True, False)
            if request.wants_websocket:
                assert acceptance(request).startswith(b"HTTP/1.1 101 ")
            return
        assert size <= limits.HTTP_HEAD


def websocket(data):
    framing, size = Framing(SERVER), 0
    for piece in _pieces(data):
        size += sum(len(part.data) for part in framing.read(piece))
        framing.write(events.BytesMessage(b"answer"))
        if framing.ended:
            break
    framing.write(events.CloseConnection(1000))
    assert size <= len(data)


def messages():
    said = [
        events.BytesMessage(b"\0\3ab", message_finished=False),
        events.Ping(b"?"),
        events.BytesMessage(bytes(200)),
        events.TextMessage("♠"),
        events.CloseConnection(1001, "gone"),
    ]
    with patch("os.urandom", bytes):  # for the masks
        sent = b"".join(map(Framing(CLIENT).write, said))
    return [b"\0" + sent, b"\xff" + sent]
