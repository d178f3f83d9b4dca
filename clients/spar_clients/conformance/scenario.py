"""What a live case is, and the list that the scenario modules fill."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from spar_clients.conformance.stage import Stage

Script = Callable[[Stage], Awaitable[None]]


class Scenario(NamedTuple):
    id: str
    requirements: tuple[str, ...]
    opens: bool
    """Whether the node under test is the opener."""
    script: Script


class Scenarios(list[Scenario]):
    def __init__(self, group: str) -> None:
        self._group = group

    def add(
        self, name: str, requirements: str, script: Script, roles: str = "opener joiner"
    ) -> None:
        for role in roles.split():
            case = f"live/{self._group}/{name}/{role}"
            self.append(Scenario(case, tuple(requirements.split()), role == "opener", script))

    def case(self, requirements: str, roles: str = "opener joiner") -> Callable[[Script], Script]:
        """Adds the function under its own name, which is thereby frozen as the case's id."""

        def register(script: Script) -> Script:
            self.add(script.__name__.replace("_", "-"), requirements, script, roles)
            return script

        return register
