"""`spar`, which also notes all that it receives and each frame that it sends, beside its folder."""

import os

import trio

from spar_clients.cli import main
from spar_node.net.link import Link


def note(kind, data):
    with open(os.environ["SPAR_HOME"] + ".tap", "a") as file:
        print(kind, data.hex(), file=file)
    return data


def tap(kind, receive):
    async def tapped(*arguments):
        return note(kind, await receive(*arguments))

    return tapped


if __name__ == "__main__":
    send = Link.send
    Link.send = lambda link, frame: send(link, note("sent", frame))
    Link.receive = tap("frame", Link.receive)
    trio.SocketStream.receive_some = tap("raw", trio.SocketStream.receive_some)
    main()
