"""Table codes as people type them: each word in English or in any other language of Spar's."""

import re
from functools import cache
from typing import NamedTuple

from spar_clients.reading.notation import unaccented
from spar_clients.text.catalogue import languages, speaking
from spar_clients.text.errors import bad_input
from spar_clients.text.vocabulary import partner
from spar_protocol import CODE_WORDS, nearest_word

_LONGEST = 200


class _CodeWord(NamedTuple):
    english: str
    spelling: str


def read_code(typed: str) -> str:
    """The code in English, as the node wants it. The node says so if it is no code at all."""
    parts = re.findall(r"[0-9]+|[^\W\d_]+", unaccented(typed[:_LONGEST]))
    if len(parts) != 4 or not parts[0].isdecimal():
        return typed
    return "-".join([parts[0], *map(_in_english, parts[1:])])


def _in_english(word: str) -> str:
    if word in CODE_WORDS:
        return word
    known = _known_words()
    if word in known:
        return known[word].english
    if nearest := nearest_word(word, known):
        raise bad_input("misspelt-code-word", word=word, nearest=known[nearest].spelling)
    raise bad_input("not-a-code-word", word=word)


@cache
def _known_words() -> dict[str, _CodeWord]:
    """Those of every language, by their spelling without accents."""
    known: dict[str, _CodeWord] = {}
    for tongue in languages():
        with speaking(tongue):
            for english in CODE_WORDS:
                spelling = partner(english)
                known.setdefault(unaccented(spelling), _CodeWord(english, spelling))
    return known
