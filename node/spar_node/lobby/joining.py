"""The joiner's lobby on a real link."""

import os

import trio

from spar_node.lobby.driver import LobbyDriver
from spar_node.net.link import Link
from spar_node.node import Node
from spar_protocol.lobby.joiner import OPENER, Applicant, Host, Joiner
from spar_protocol.wire.frames import Address


async def apply_for_a_seat(node: Node, link: Link, opener: Address, me: Applicant) -> list[Link]:
    """Return, with our journal written, once the table may have begun."""
    joiner = Joiner(me, Host(link.key, opener, link.version), os.urandom, trio.current_time())
    driver = LobbyDriver(node, joiner)
    async with driver.running():
        driver.attend(OPENER, link)
    return driver.outcome()
