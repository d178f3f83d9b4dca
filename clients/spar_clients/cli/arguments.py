"""A command line as it was meant, before Typer reads it. What follows `--` is left alone."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, get_args, get_type_hints

_DASHES = "\u2010-\u2015\u2212\uff0d"
_OPTION = re.compile(rf"(?:--|-?[{_DASHES}][-{_DASHES}]?)([a-z][-a-z{_DASHES}]+)(?:[=\xa0](.*))?")
_OPENING, _CLOSING = "“„‘«", "”“’»"


def as_typed(arguments: Sequence[str]) -> list[str]:
    """Undo pasting: a command that is there twice, and a chat's dashes and quotes."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    pairs = pairwise(["", *_requoted(arguments[:end])])
    words = [word if before == "--name" else _with_plain_dashes(word) for before, word in pairs]
    if words[:1] == ["spar"]:
        del words[0]
    if words[1:3] == ["spar", *words[:1]]:
        del words[:2]
    return [*words, *arguments[end:]]


def _with_plain_dashes(word: str) -> str:
    if not (found := _OPTION.fullmatch(word)):
        return word
    option = "--" + re.sub(f"[{_DASHES}]", "-", found[1])
    return option if found[2] is None else f"{option}={found[2]}"


def _requoted(words: Sequence[str]) -> Iterator[str]:
    """A shell takes curly quotes for letters, and so splits what is between them."""
    start = 0
    while start < len(words):
        word, end = words[start], start
        if word.startswith(tuple(_OPENING)) and not os.path.lexists(word):
            closers = (n for n in range(start, len(words)) if words[n].endswith(tuple(_CLOSING)))
            if (last := next(closers, None)) is not None:
                word, end = " ".join(words[start : last + 1])[1:-1].strip(), last
        yield word
        start = end + 1


def with_plain_numbers(command: Any, arguments: Sequence[str]) -> list[str]:
    """Typer reads only ASCII numbers, takes `nan` for one, and cannot say what is wrong."""
    plain: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        name, equals, value = argument.partition("=")
        option = next((each for each in command.params if name in each.opts), None)
        if argument == "--":
            plain += [argument, *rest]
        elif argument in getattr(command, "commands", ()):
            command = command.commands[argument]
            plain.append(argument)
        elif not name.startswith("--") or option is None or option.is_flag:
            plain.append(argument)
        else:
            given = value if equals else next(rest, None)
            kind = get_type_hints(command.callback).get(option.name)
            plain += [name] if given is None else [name, _plain_value(name, kind, given)]
    return plain


def _plain_value(option: str, annotation: Any, given: str) -> str:
    kinds = _kinds_in(annotation)
    if int not in kinds and float not in kinds:
        return given
    from spar_clients.reading.numbers import read_decimal, read_whole

    return str((read_whole if int in kinds else read_decimal)(option, given))


def _kinds_in(annotation: Any) -> set[Any]:
    """`list[int] | None` holds an `int`."""
    return {annotation}.union(*map(_kinds_in, get_args(annotation)))
