"""`spar doctor`: what this machine can find out about why a table is not seen."""

import tempfile
from typing import NamedTuple

import trio

from spar_node import Home, StorageError, check_network
from spar_protocol import printable

ELSEWHERE = """\
This machine cannot see what the network does. If tables still cannot be found:
- Join with --at and the address on the opener's screen; that needs no multicast.
- If that fails too, let Spar through the opener's firewall, and switch off any VPN.
- Guest and public Wi-Fi often keeps devices apart. Share a phone's hotspot instead."""


class Check(NamedTuple):
    name: str
    ok: bool
    found: str
    advice: str


def _data_folder() -> Check:
    home = Home()
    advice = "Free some space, mend the folder's permissions, or set SPAR_HOME to another."
    try:
        found = f"{home.path}, with your key {home.key.hex()[:16]}"
        with tempfile.TemporaryFile(dir=home.path) as probe:
            probe.write(bytes(1_000_000))
    except (StorageError, OSError) as error:
        return Check("data folder", False, printable(str(error)), advice)
    return Check("data folder", True, printable(found), advice)


def examine() -> list[Check]:
    interfaces = trio.run(check_network)
    addresses = ", ".join(f"{each.name} {each.address}" for each in interfaces)
    working = ", ".join(each.name for each in interfaces if each.multicast)
    return [
        _data_folder(),
        Check(
            "interfaces",
            bool(addresses),
            printable(addresses) or "none but loopback",
            "Connect to the same Wi-Fi or cable network as your friends.",
        ),
        Check(
            "multicast",
            bool(working),
            f"works on {printable(working)}" if working else "works on no interface",
            "Allow UDP port 5353 in this machine's firewall, or join with --at.",
        ),
    ]
