"""Undoing what chats, word processors and other keyboards do to codes, numbers and addresses."""

import re
import unicodedata

_LONGEST_WORD = 1000
_AROUND = " \t\r\n\"'`“”„‘’«»「」<>()*.,;!?"


def plain(text: str) -> str:
    """With ASCII digits, dashes and spaces, and nothing invisible. Check its length first."""
    if text.isascii():
        return text
    return "".join(map(_plain_character, unicodedata.normalize("NFKC", text)))


def _plain_character(character: str) -> str:
    match unicodedata.category(character):
        case "Nd":
            return str(unicodedata.decimal(character))
        case "Pd":
            return "-"
        case "Cf":
            return ""
    return {"−": "-", "。": ".", "٫": "."}.get(character, character)


def bare(text: str) -> str:
    """One word, such as a table's id, without the quotes or the sentence's end around it."""
    return plain(text).strip(_AROUND) if len(text) <= _LONGEST_WORD else text


def read_address(typed: str) -> str:
    """HOST:PORT, perhaps out of a URL. The node says so if it is no address at all."""
    text = bare(typed) or typed
    url = re.match(r"(?i)(?:https?|ws)://([^/?#\s]+)", text)
    if not url:
        return re.sub("[/#].*", "", text) or typed
    address = url[1].replace("%25", "%")
    return address if re.search(r":[0-9]+$", address) else f"{address}:80"


def plain_punctuation(text: str) -> str:
    """Only quotes and spaces, for a file whose other text must stay as it is."""
    return text.translate(str.maketrans("“”„‘’\xa0\u202f", '"""\'\'  ', "\ufeff\u200b"))
