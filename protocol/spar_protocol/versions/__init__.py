"""The versions of the protocol that this release speaks. Each has a folder, and never changes."""

from collections.abc import Collection
from dataclasses import replace

from spar_protocol import limits
from spar_protocol.encoding import integer, unpack
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.match.terms import Terms
from spar_protocol.rules.games import Rules
from spar_protocol.versions.v1 import V1
from spar_protocol.versions.v2 import V2
from spar_protocol.wire.greeting import Hello

VERSIONS = {version.number: version for version in (V1, V2)}


def spoken(insisted: int | None = None) -> tuple[int, ...]:
    """The numbers of the versions to offer, lowest first."""
    if insisted is not None and insisted not in VERSIONS:
        raise BadInput(code="protocol-not-spoken", version=insisted, known=tuple(VERSIONS))
    return tuple(sorted(VERSIONS)) if insisted is None else (insisted,)


def hello(purpose: str, target: object = None, insisted: int | None = None) -> Hello:
    return Hello(purpose, target, min(spoken(insisted)), max(spoken(insisted)))


def agreed_with(theirs: Hello, ours: Collection[int]) -> int | None:
    """The highest version that both ends speak."""
    return max(filter(theirs.offers, ours), default=None)


def drafts(
    rules: Rules,
    *,
    stake: int = 0,
    hands: int = 0,
    timeout: int = 600,
    payout: str = "pot",
    absence: str | None = None,
    patience: int | None = None,
    insisted: int | None = None,
) -> dict[int, Terms]:
    """Terms with no members yet, in each version that can give all that was asked for."""
    found, errors = {}, []
    for version in (VERSIONS[number] for number in spoken(insisted)):
        draft = Terms(version, rules, (), stake, hands, timeout, payout=payout)
        try:
            if version.goes_on:
                usual = min(limits.PATIENCE, timeout) if type(timeout) is int else 0
                patient = usual if patience is None else patience
                draft = replace(draft, absence=absence or "vote", patience=patient)
            elif absence is not None or patience is not None:
                raise BadInput(code="terms-need-a-newer-protocol", version=version.number)
            version.check_draft(draft)
            found[version.number] = draft
        except BadInput as error:
            errors.append(error)
    if not found:
        raise errors[-1]
    return found


def read_terms(data: bytes) -> Terms:
    """In every version the terms are an array that starts with the version's number."""
    value = unpack(data)
    number = integer(value[0] if isinstance(value, list) and value else None)
    if number not in VERSIONS:
        raise Malformed(code="unknown-protocol-version", version=number)
    return VERSIONS[number].read_terms(VERSIONS[number], data)
