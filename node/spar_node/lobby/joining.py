"""The joiner's lobby on a real link."""

import os

import trio

from spar_node.lobby.driver import LobbyDriver
from spar_node.net.link import Link
from spar_node.node import Node
from spar_protocol.lobby.booking import Applicant, Lead
from spar_protocol.lobby.codes import Code
from spar_protocol.lobby.joiner import OPENER, Host, Joiner
from spar_protocol.wire.address import Address


async def apply_for_a_seat(
    node: Node, link: Link, opener: Address, me: Applicant, code: Code
) -> list[Link] | Lead:
    """Return, with our journal written, once the table may have begun; or if it had already."""
    host = Host(link.key, opener, link.version, str(code))
    joiner = Joiner(me, host, os.urandom, trio.current_time())
    driver = LobbyDriver(node, joiner)
    async with driver.running():
        driver.attend(OPENER, link)
    return driver.lead or driver.outcome()
