"""The requirements and vectors in specs/, which the wheel carries."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGED = Path(__file__).parent / "specs"
FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "specs"
# A requirement is a bullet that starts with its id, and all that is indented under it.
REQUIREMENT = re.compile(r"^- \*\*\[([A-Z]+-\d+)\]\*\* (.*(?:\n+  .*)*)", re.MULTILINE)


@cache
def requirements() -> dict[str, str]:
    """By id: where each stands and what it says."""
    return {
        name: f"({path.name}) {' '.join(text.split())}"
        for path in sorted(FOLDER.glob("*.md"))
        for name, text in REQUIREMENT.findall(path.read_text("utf-8"))
    }


@cache
def vectors() -> list[dict[str, Any]]:
    """In the order in which an implementation is likely to be built."""
    files = ("rules", "deal", "encoding", "cryptography", "proofs", "terms", "records", "spake2")
    paths = (FOLDER / "vectors" / f"{name}.json" for name in files)
    return [vector for path in paths for vector in json.loads(path.read_bytes())]
