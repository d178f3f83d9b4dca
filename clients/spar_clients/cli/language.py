"""Which language to speak: `--lang`, or else `SPAR_LANG`, or else the system's."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from spar_clients.text.catalogue import ENGLISH, languages


def take_option(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The value of `--lang`, and the other arguments. Help and usage errors need it first."""
    given, others, rest = None, [], iter(arguments)
    for argument in rest:
        if argument == "--":
            others += [argument, *rest]
        elif argument == "--lang":
            given = next(rest, "")
        elif argument.startswith("--lang="):
            given = argument.removeprefix("--lang=")
        else:
            others.append(argument)
    return given, others


def choose(option: str | None) -> str:
    """Raises `BadInput` if a language was asked for that Spar does not have."""
    asked = os.environ.get("SPAR_LANG") or None if option is None else option
    if asked is None:
        return of_the_system()
    if found := _known(asked):
        return found
    from spar_clients.text.errors import bad_input

    setting = "SPAR_LANG" if option is None else "--lang"
    raise bad_input("unknown-language", setting=setting, known=languages(), given=asked)


def of_the_system() -> str:
    return next(filter(None, map(_known, _preferences())), ENGLISH)


def _known(name: str) -> str | None:
    """`fr`, `FR`, `fr-CI` and `fr_SN.UTF-8` are all French."""
    code = re.split("[-_.@]", name.strip().lower())[0]
    return code if code in languages() else None


def _preferences() -> list[str]:
    """Best first. The variables rank as in GNU gettext, on any system that sets them."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if locale in ("C", "POSIX"):
        return []
    if named := [name for name in (*os.environ.get("LANGUAGE", "").split(":"), locale) if name]:
        return named
    return {"darwin": _of_macos, "win32": _of_windows}.get(sys.platform, list)()


def _of_macos() -> list[str]:
    import plistlib

    try:
        settings = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
        return [str(name) for name in plistlib.loads(settings)["AppleLanguages"]]
    except Exception:  # plistlib has many ways to fail, and none may keep Spar from starting
        return []


def _of_windows() -> list[str]:
    import ctypes
    import locale

    display = vars(ctypes)["windll"].kernel32.GetUserDefaultUILanguage()
    # Python's table lacks most African regions, so ask it for the language's first region.
    return [locale.windows_locale.get(display & 0x3FF | 0x400, "")]
