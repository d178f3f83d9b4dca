"""`spar --version`."""

from importlib import metadata

from spar_clients.terminal.output import emit, say
from spar_clients.text import commands
from spar_protocol import PROTOCOL_VERSIONS


def print_version(json: bool) -> None:
    try:
        release = metadata.version("spar-p2p")
    except metadata.PackageNotFoundError:  # run from a source tree that was never installed
        release = "unknown"
    if json:
        emit({"event": "version", "release": release, "protocols": PROTOCOL_VERSIONS})
    else:
        say(commands.version(release, PROTOCOL_VERSIONS))
