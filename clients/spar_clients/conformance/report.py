"""Verdicts for people and for programs."""

import json
import shlex
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from spar_clients.conformance.runner import Verdict
from spar_clients.conformance.specification import Vector, requirements
from spar_clients.terminal.output import emit, say
from spar_clients.text import conformance as text
from spar_protocol import printable


class VerdictPrinter:
    """Prints each verdict as it comes, and keeps them for the totals and for JUnit."""

    def __init__(self, options: Sequence[str], command: Sequence[str], as_json: bool) -> None:
        self._options, self._command, self._json = options, command, as_json
        self.verdicts: list[Verdict] = []
        self._records: dict[str, str] = {}
        """By case, where the table that failed it is saved."""

    @cached_property
    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="spar-failures-"))

    def _details(self, verdict: Verdict) -> dict[str, object]:
        tail = ["--", *self._command] if self._command else []
        rerun = ["spar", "conform", *self._options, "--case", verdict.case.id, *tail]
        return {
            "stage": verdict.stage,
            "expected": verdict.expected,
            "actual": verdict.actual,
            "record": self._records.get(verdict.case.id),
            "stderr": verdict.stderr,
            "rerun": shlex.join(rerun),
        }

    def explain(self, verdict: Verdict) -> list[str]:
        def shown(label: str, value: object, most: int = 700) -> str:
            written = value if isinstance(value, str) else json.dumps(value)
            return text.detail(label, printable(written, most))

        case, details = verdict.case, self._details(verdict)
        lines = [f"{name}: {requirements()[name]}" for name in verdict.broken]
        lines += [shown(label, details[label]) for label in ("stage", "expected", "actual")]
        if isinstance(case, Vector) and "trace" in case.fields:
            lines.append(shown("trace", case.fields["trace"]))
        lines += [shown("stderr", line) for line in verdict.stderr.splitlines()[-30:]]
        # These are to be copied, so they are never cut short.
        paths = {label: str(details[label]) for label in ("record", "rerun") if details[label]}
        return lines + [shown(label, value, len(value)) for label, value in paths.items()]

    def add(self, verdict: Verdict) -> None:
        self.verdicts.append(verdict)
        case, failed = verdict.case, verdict.status == "failed"
        if verdict.record:
            path = self._folder / f"{case.id.replace('/', '.')}.spar"
            path.write_bytes(verdict.record)
            self._records[case.id] = str(path)
        if self._json:
            line = {"id": case.id, "requirements": case.requirements, "status": verdict.status}
            why = {"broken": verdict.broken, **self._details(verdict)} if failed else {}
            emit({"event": "case", **line, **why})
        elif failed:
            say("\n  ".join([text.failed(case.id), *self.explain(verdict)]))

    def close(self) -> bool:
        """Whether the run was a success: something passed and nothing failed."""
        counts = Counter(verdict.status for verdict in self.verdicts)
        totals = {status: counts[status] for status in ("passed", "failed", "unsupported")}
        if self._json:
            emit({"event": "result", **totals})
        else:
            groups = Counter((verdict.group, verdict.status) for verdict in self.verdicts)
            for name in dict.fromkeys(verdict.group for verdict in self.verdicts):
                found = {s: groups[name, s] for s in totals if groups[name, s]}
                say(f"{name:16} {text.counts(found)}")
            say(text.counts(totals))
        return bool(counts["passed"]) and not counts["failed"]
