"""The lines of a JSON Lines file, whatever the file turns out to hold."""

import io
import re
from collections.abc import Generator

from spar_clients.reading.notation import encoding_of
from spar_clients.text.errors import bad_input
from spar_protocol import BadInput

MAX_LINE = 65536
MAX_SKIPPED = 16 * MAX_LINE
"""Characters passed over in search of the end of a line that is too long."""
_SPREAD_OVER_LINES = re.compile(r"\[|\{|\[\s*\{(.*,)?")

NumberedLines = Generator[tuple[int, str | BadInput], None, None]


def json_lines(file: io.BufferedReader) -> NumberedLines:
    """Each line that is not blank, or its error, as soon as that line has come.

    What is not JSON Lines at all gets one error, and is read no further.
    """
    start = file.peek(2)
    encoding = encoding_of(start)
    opening = start.decode(encoding, "replace").lstrip()
    if "\0" in opening and not opening.startswith("{"):
        yield 1, bad_input("not-text")
        return
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        yield from _lines(text)
    finally:
        text.detach()  # the file is the caller's to close


def _lines(text: io.TextIOWrapper) -> NumberedLines:
    is_first = True
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line.rstrip("\n")) > MAX_LINE:
            if len(text.readline(MAX_SKIPPED)) == MAX_SKIPPED:
                yield number, bad_input("line-without-end", most=MAX_LINE)
                return
            yield number, bad_input("line-too-long", most=MAX_LINE)
        elif line := line.strip().strip("\ufeff\x1a"):
            if is_first and _SPREAD_OVER_LINES.fullmatch(line):
                yield number, bad_input("json-spread-over-lines")
                return
            is_first = False
            yield number, line
