"""From a code and its values to a whole sentence, with its advice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from spar_clients.text import borrowed, bots
from spar_clients.text.catalogue import N_, Plural, translated, translated_plural
from spar_clients.text.mistakes import MISTAKES
from spar_clients.text.phrases import either, listed, quoted, suit_name
from spar_clients.text.problems import PROBLEMS, Wording
from spar_protocol import BadInput, IllegalPlay, SparError, printable

Error = TypeVar("Error", bound=SparError)
_OF_A_FILE = N_("{path}: {reason:borrowed}")


def describe(error: SparError) -> str:
    """Any error, in the present language. Only a bot's report has more than one line."""
    if error.code == type(error).code and str(error) != str(SparError(code=error.code)):
        return str(error)  # whoever raised it gave a message in place of a code
    code = error.values.get("cause", error.code) if isinstance(error, IllegalPlay) else error.code
    if said := worded(code, error.values):
        return "\n".join([said, *bots.quotations(error.values.get("quotes", {}))])
    return str(error)


def system_error(error: OSError) -> str:
    if error.filename and error.strerror:
        return filled(_OF_A_FILE, {"path": error.filename, "reason": error.strerror})
    return printable(borrowed.reworded(error.strerror or str(error)))


def worded(code: str, values: Mapping[str, Any]) -> str | None:
    """None if the code is unknown, or lacks a value that its sentence needs."""
    try:
        return filled(PROBLEMS[code] if code in PROBLEMS else MISTAKES[code], values)
    except KeyError:
        return None


def sentence(code: str, /, **values: Any) -> str:
    """For a code of the clients' own, which is always known."""
    return filled(MISTAKES[code] if code in MISTAKES else PROBLEMS[code], values)


def failure(kind: type[Error], code: str, /, **values: Any) -> Error:
    """An error for a client to raise. Its `str` is the whole sentence.

    JSON needs it again in English, so give a cause as an error, and no value in words.
    """
    return kind(sentence(code, **values), code=code, **values)


def bad_input(code: str, /, **values: Any) -> BadInput:
    return failure(BadInput, code, **values)


@contextmanager
def in_words() -> Iterator[None]:
    """Gives a lower layer's `BadInput` its sentence, on its way out of a public function."""
    try:
        yield
    except BadInput as error:
        raise BadInput(describe(error), code=error.code, **error.values) from None


def filled(template: Wording, values: Mapping[str, Any]) -> str:
    """Raises `KeyError` if a value is missing."""
    if isinstance(template, list):
        for fuller in template[:-1]:
            with suppress(KeyError):
                return filled(fuller, values)
        template = template[-1]
    if isinstance(template, Plural):
        text = translated_plural(template.one, template.other, values[template.by])
    else:
        text = translated(template)
    return text.format_map({name: _Shown(value) for name, value in values.items()})


class _Shown:
    """A value in an error's sentence: always printable, and written as its placeholder asks.

    `{players:and}` and `{choices:or}` make lists; a plain tuple is joined with commas.
    """

    def __init__(self, value: Any) -> None:
        self._value = value

    def __format__(self, how: str) -> str:
        value = self._value
        if isinstance(value, SparError):
            return printable(describe(value), 1000)
        match how:
            case "and":
                text = listed(map(str, value))
            case "or":
                text = either(map(str, value))
            case "quoted":
                text = quoted(value)
            case "repr":
                text = repr(value)
            case "suit":
                text = suit_name(value)
            case "borrowed":
                return printable(borrowed.reworded(str(value)), 1000)
            case "whole":  # another sentence, or a path that must not be cut short
                return printable(str(value), 1000)
            case _ if isinstance(value, tuple):
                text = ", ".join(map(str, value))
            case _:
                text = format(value, how)
        return printable(text)
