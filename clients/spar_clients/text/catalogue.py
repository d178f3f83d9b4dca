"""The one way from a template to a person's language.

A template is a literal and a whole sentence, since languages order and inflect their words
differently. Its placeholders are named, and take names, numbers, noun phrases or other whole
sentences. It is translated when it is used: a module's constant is only marked, with `N_`.
"""

import gettext
from typing import NamedTuple

_translations = gettext.NullTranslations()


class Plural(NamedTuple):
    """Marks a constant whose wording depends on the number in the placeholder `by`."""

    one: str
    other: str
    by: str


def use(translations: gettext.NullTranslations) -> None:
    global _translations
    _translations = translations


def N_(template: str) -> str:
    """Marks a constant, for `translated` to look up later."""
    return template


def translated(template: str) -> str:
    return _translations.gettext(template)


def translated_plural(one: str, other: str, n: int) -> str:
    return _translations.ngettext(one, other, n)


def _(template: str, /, **values: object) -> str:
    return translated(template).format(**values)


def ngettext(one: str, other: str, n: int, /, **values: object) -> str:
    """The form that suits `n`, which is also the placeholder `{n}`."""
    return translated_plural(one, other, n).format(n=n, **values)
