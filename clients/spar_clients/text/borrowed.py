"""English that Typer, Python and the operating system write, and that reaches people through us.

None of them can be asked for another language, so their sentences are recognised here. One that
is not, from a later release perhaps, is shown as it is.
"""

import re

from spar_clients.text.catalogue import N_, _, translated

# The first that fits is used. Only a `{problem}` is itself translated.
_SENTENCES = (
    # Typer
    N_("Arguments"),
    N_("Options"),
    N_("Commands"),
    N_("Show this message and exit."),
    N_("default: {value}"),
    N_("required"),
    N_("Missing command."),
    N_("Missing argument {name}."),
    N_("Missing option {name}."),
    N_("No such command {name}. Did you mean {meant}?"),
    N_("No such command {name}."),
    N_("No such option: {name} (Possible options: {meant})"),
    N_("No such option: {name}"),
    N_("Option {name} requires an argument."),
    N_("Option {name} does not take a value."),
    N_("Got unexpected extra argument(s) ({arguments})"),
    N_("Invalid value for {name}: {problem}"),
    N_("Input should be greater than or equal to {least}"),
    N_("Input should be less than or equal to {most}"),
    N_("Path {path} is not readable."),
    # The operating system
    N_("No such file or directory"),
    N_("Permission denied"),
    N_("Operation not permitted"),
    N_("Is a directory"),
    N_("Not a directory"),
    N_("File exists"),
    N_("File name too long"),
    N_("File too large"),
    N_("No space left on device"),
    N_("Read-only file system"),
    N_("Input/output error"),
    N_("Too many open files"),
    N_("Exec format error"),
    # tomllib
    N_("{problem} (at line {line}, column {column})"),
    N_("{problem} (at end of document)"),
    N_("Invalid value"),
    N_("Invalid statement"),
    N_("Invalid initial character for a key part"),
    N_("Illegal character {character}"),
    N_("Unterminated string"),
    N_("Unclosed array"),
    N_("Unclosed inline table"),
    N_("Cannot overwrite a value"),
    N_("Expected '=' after a key in a key/value pair"),
    N_("Expected ']' at the end of a table declaration"),
    N_("Expected newline or end of document after a statement"),
)
# fmt: off
_METAVARS = (
    N_("ADDRESS"), N_("COMMAND"), N_("FILE"), N_("HOST"), N_("NAME"), N_("PATTERN"), N_("SECONDS"),
    N_("WHEN"),
)
# fmt: on


def reworded(english: str) -> str:
    for template in _SENTENCES:
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(template))
        if found := re.fullmatch(pattern, english):
            values = found.groupdict()
            if "problem" in values:
                values["problem"] = reworded(values["problem"])
            return translated(template).format(**values)
    return english


def usage() -> str:
    return _("Usage: ")


def heading(english: str) -> str:
    return _("{heading}:", heading=reworded(english))


def metavars(english: str) -> str:
    return re.sub(rf"\b({'|'.join(_METAVARS)})\b", lambda name: translated(name[0]), english)


def option_help(text: str) -> str:
    """Typer ends it with notes such as `[default: 0; x>=0]`, and writes all of its own option's."""
    if notes := re.fullmatch(r"(.*)  \[(.*)\]", text):
        return f"{notes[1]}  [{'; '.join(map(reworded, notes[2].split('; ')))}]"
    return reworded(text)
