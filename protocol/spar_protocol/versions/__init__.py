"""The versions of the protocol that this release speaks. Each has a folder, and never changes."""

from spar_protocol.encoding import integer, unpack
from spar_protocol.errors import Malformed
from spar_protocol.match.terms import Terms
from spar_protocol.match.version import Version
from spar_protocol.versions.v1 import V1
from spar_protocol.wire.greeting import Hello

VERSIONS = {version.number: version for version in (V1,)}


def newest() -> Version:
    return VERSIONS[max(VERSIONS)]


def hello(purpose: str, target: object = None) -> Hello:
    """A greeting that offers every version."""
    return Hello(purpose, target, min(VERSIONS), max(VERSIONS))


def agreed_with(theirs: Hello) -> Version | None:
    """The highest version that both ends speak."""
    shared = [number for number in VERSIONS if theirs.offers(number)]
    return VERSIONS[max(shared)] if shared else None


def read_terms(data: bytes) -> Terms:
    """In every version the terms are an array that starts with the version's number."""
    value = unpack(data)
    number = integer(value[0] if isinstance(value, list) and value else None)
    if number not in VERSIONS:
        raise Malformed(code="unknown-protocol-version", version=number)
    return VERSIONS[number].read_terms(VERSIONS[number], data)
