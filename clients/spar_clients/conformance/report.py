"""Verdicts for people, as JSON Lines, and as JUnit XML. What a program said stays text."""

import json
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from spar_clients.conformance.runner import Verdict
from spar_clients.conformance.specification import Vector, requirements
from spar_clients.terminal.output import emit, say
from spar_clients.text import conformance as text
from spar_protocol import printable


class VerdictPrinter:
    """Prints each verdict as it comes, and keeps them for the totals and for JUnit."""

    def __init__(self, command: Sequence[str], as_json: bool, portless: bool) -> None:
        self._command, self._json = command, as_json
        self._options = ["--portless"] if portless else []
        self._verdicts: list[Verdict] = []

    def rerun(self, verdict: Verdict) -> str:
        tail = ["--", *self._command] if self._command else []
        return shlex.join(["spar", "conform", *self._options, "--case", verdict.case.id, *tail])

    def _explain(self, verdict: Verdict) -> list[str]:
        def shown(value: object) -> str:
            return value if isinstance(value, str) else json.dumps(value)

        case = verdict.case
        lines = [f"{name}: {requirements()[name]}" for name in case.requirements]
        lines += [
            text.detail("expected", shown(verdict.expected)),
            text.detail("actual", shown(verdict.actual)),
        ]
        if isinstance(case, Vector) and "trace" in case.fields:
            lines.append(text.detail("trace", shown(case.fields["trace"])))
        lines += [text.detail("stderr", line) for line in verdict.stderr.splitlines()[-30:]]
        return [
            printable(line, 700) for line in (*lines, text.detail("rerun", self.rerun(verdict)))
        ]

    def add(self, verdict: Verdict) -> None:
        self._verdicts.append(verdict)
        case, failed = verdict.case, verdict.status == "failed"
        if self._json:
            line = {"id": case.id, "requirements": case.requirements, "status": verdict.status}
            why = {"expected": verdict.expected, "actual": verdict.actual, "stderr": verdict.stderr}
            emit(
                {
                    "event": "case",
                    **line,
                    **(why | {"rerun": self.rerun(verdict)} if failed else {}),
                }
            )
        elif failed:
            say("\n  ".join([text.failed(case.id), *self._explain(verdict)]))

    def close(self) -> bool:
        """Whether the run was a success: something passed and nothing failed."""
        counts = Counter(verdict.status for verdict in self._verdicts)
        totals = {status: counts[status] for status in ("passed", "failed", "unsupported")}
        if self._json:
            emit({"event": "result", **totals})
        else:
            groups = Counter((_group(verdict), verdict.status) for verdict in self._verdicts)
            for name in dict.fromkeys(map(_group, self._verdicts)):
                found = {s: groups[name, s] for s in totals if groups[name, s]}
                say(f"{name:14} {text.counts(found)}")
            say(text.counts(totals))
        return bool(counts["passed"]) and not counts["failed"]

    def write_junit(self, path: Path) -> None:
        counts = Counter(verdict.status for verdict in self._verdicts)
        totals = {
            "tests": counts.total(),
            "failures": counts["failed"],
            "skipped": counts["unsupported"],
        }
        suite = ElementTree.Element(
            "testsuite", {k: str(n) for k, n in totals.items()}, name="spar conform"
        )
        for verdict in self._verdicts:
            about = {
                "classname": _group(verdict),
                "name": verdict.case.id,
                "time": f"{verdict.seconds:.3f}",
            }
            case = ElementTree.SubElement(suite, "testcase", about)
            if verdict.status == "failed":
                message = " ".join(verdict.case.requirements)
                ElementTree.SubElement(case, "failure", message=message).text = "\n".join(
                    self._explain(verdict)
                )
            elif verdict.status == "unsupported":
                ElementTree.SubElement(case, "skipped", message="unsupported")
        ElementTree.ElementTree(suite).write(path, "utf-8", xml_declaration=True)


def _group(verdict: Verdict) -> str:
    parts = verdict.case.id.split("/")
    return "/".join(parts[:2]) if parts[0] == "live" else parts[0]
