"""The clauses of specs/links.md and specs/lobby.md that vectors show: Noise, identities, names."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Replacing

# fmt: off
CLAUSES = [
    Clause("LINK-5", "has the greeting as its prologue", "handshake/noise",
        Replacing("prologue", "pack([hello, answer])", "hello + answer"),
        Edit("net/call", "return pack([hello, answer]);", "return pack([answer, hello]);")),
    Clause("LINK-6", "signs its own role", "handshake/noise",
        Replacing("_link_digest", "'dialler'", "'dialer'"), Edit("net/call", '"dialler"', '"dialer"')),
    Clause("LINK-6", "expects the other's role", "handshake/identity-of-the-other-role",
        Replacing("read_identity", ", dialler)", ", True)"), Edit("net/call", '"listener"', '"dialler"')),
    Clause("LOBBY-5", "folds case, and does not only lower it", "names/sharp-s",
        Replacing("likeness", "casefold", "lower"), Edit("wire/names", ".toUpperCase().toLowerCase()", "")),
    Clause("LOBBY-5", "keeps the dotless i apart", "names/dotless-i",
        Replacing("likeness", "casefold", "upper"), Edit("wire/names", "character === DOTLESS_I", "false")),
    Clause("LOBBY-5", "normalises names to NFKC", "names/full-width",
        Replacing("likeness", "NFKC", "NFC"), Edit("wire/names", '"NFKC"', '"NFC"')),
    Clause("LOBBY-5", "drops variation selectors", "names/variation-selector",
        Replacing("likeness", "'NFKC', plain", "'NFKC', name"), Edit("wire/names", '/g, "")', '/g, "$&")')),
    Clause("LOBBY-5", "joins runs of spaces", "names/spaces",
        Replacing("likeness", "split()", "split(' ')"), Edit("wire/names", 'word !== ""', "true")),
]
