"""Picks cases and runs them against an implementation, one at a time."""

import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import trio

from spar_clients.conformance.implementation import Failure, Implementation, Unsupported, expect
from spar_clients.conformance.live_door import DOOR
from spar_clients.conformance.live_evening import EVENING
from spar_clients.conformance.live_leaving import LEAVING
from spar_clients.conformance.live_links import LINKS
from spar_clients.conformance.live_lobby import LOBBY
from spar_clients.conformance.live_table import CHEATING, TABLE
from spar_clients.conformance.live_websocket import WEBSOCKET
from spar_clients.conformance.rehearsal import NAMES
from spar_clients.conformance.scenario import Scenario
from spar_clients.conformance.specification import Vector, vectors
from spar_clients.conformance.stage import Stage
from spar_clients.text.errors import bad_input
from spar_node import Unreachable, errors_in
from spar_node.testing import LINK_ERRORS, puppet
from spar_protocol import BadInput
from spar_protocol.versions import VERSIONS

OURS = (sys.executable, "-P", "-m", "spar_clients.conformance.adapter")
_ASKING = 10
"""Seconds for an adapter to say which versions it speaks."""


Case = Vector | Scenario


@dataclass
class Verdict:
    case: Case
    status: str = "passed"
    """Or `failed`, or `unsupported`."""
    expected: object = None
    actual: object = None
    stderr: str = ""
    seconds: float = 0


def select(
    patterns: Sequence[str] = (),
    offline: bool = False,
    live: bool = False,
    versions: Collection[int] = tuple(VERSIONS),
    portless: bool | None = None,
) -> list[Case]:
    """A pattern is a case's id, a leading part of one up to a slash, a glob, or a requirement."""
    cases: list[Case] = []
    if offline or not live:
        cases += vectors()
    if live or not offline:
        scenarios = [*TABLE, *LOBBY, *LINKS, *WEBSOCKET, *CHEATING, *LEAVING, *DOOR, *EVENING]
        suited = [each for each in scenarios if portless in (None, *each.portless)]
        cases += sorted(suited, key=lambda each: max(each.needs))
    cases = [case for case in cases if all(number in versions for number in case.needs)]

    def matches(case: Case, pattern: str) -> bool:
        globs = pattern, pattern.rstrip("/") + "/*"
        return pattern in case.requirements or any(fnmatchcase(case.id, glob) for glob in globs)

    for pattern in patterns:
        if not any(matches(case, pattern) for case in cases):
            raise bad_input("no-case-matches", pattern=pattern)
    return [case for case in cases if not patterns or any(matches(case, p) for p in patterns)]


async def run_cases(
    choose: Callable[[Collection[int], bool], Sequence[Case]],
    command: Sequence[str],
    seconds: float,
    report: Callable[[Verdict], None],
    versions: Collection[int] = (),
    portless: bool = False,
) -> None:
    """`choose` gives the cases for these `versions` and this profile, or else the adapter's."""
    async with trio.open_nursery() as nursery:
        node = Implementation(command, nursery)
        try:
            if not versions:
                versions, declared = await _profile_of(node, seconds)
                portless = portless or declared
            for case in choose(versions, portless):
                report(await _judge(case, node, seconds, portless))
            await node.stop(patience=1)
        finally:
            await node.stop()


async def _profile_of(node: Implementation, seconds: float) -> tuple[list[int], bool]:
    """An adapter for version 1 may do anything when asked, so it is then started afresh."""
    with trio.move_on_after(min(seconds, _ASKING)), suppress(Failure, Unsupported):
        await node.ask("versions", {})
        answer = await node.answer()
        said = answer.get("versions")
        if isinstance(said, list) and said and all(type(number) is int for number in said):
            return said, answer.get("portless") is True
    await node.stop(patience=min(seconds, 1))
    return [1], False


async def _judge(case: Case, node: Implementation, seconds: float, portless: bool) -> Verdict:
    verdict, began = Verdict(case), trio.current_time()
    try:
        if isinstance(case, Vector):
            await _offline(case.fields, node, seconds)
        else:
            await _live(case, node, seconds, portless)
    except* Unsupported:
        verdict.status = "unsupported"
    except* Failure as group:
        failure = errors_in(group)[0]
        verdict.status = "failed"
        verdict.expected, verdict.actual = failure.args
    if verdict.status == "failed":
        await node.stop()  # whatever state it is in, the next case starts clean
        verdict.stderr = node.stderr.decode(errors="replace")
    verdict.seconds = trio.current_time() - began
    return verdict


async def _offline(vector: dict[str, Any], node: Implementation, seconds: float) -> None:
    with trio.move_on_after(seconds):
        await node.ask(vector["op"], vector["input"])
        return expect(vector["expect"], await node.answer())
    raise Failure(vector["expect"], f"no answer in {seconds:g} s; does it flush its output?")


async def _live(scenario: Scenario, node: Implementation, seconds: float, portless: bool) -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="spar-conform-")))
        puppets = (puppet(name, folder / name, VERSIONS[max(scenario.needs)]) for name in NAMES[:3])
        cast = [await stack.enter_async_context(each) for each in puppets]
        nursery = await stack.enter_async_context(trio.open_nursery())
        stage = Stage(node, scenario.opens, cast, nursery, portless)
        try:
            with trio.move_on_after(seconds) as limit:
                await scenario.script(stage)
        except* (Unreachable, BadInput, *LINK_ERRORS) as group:
            said = "; ".join(str(error) or "the connection closed" for error in errors_in(group))
            raise Failure(stage.waiting_for, said) from None
        if limit.cancelled_caught:
            raise Failure(stage.waiting_for, f"nothing after {seconds:g} s")
        nursery.cancel_scope.cancel()
