"""The clauses of specs/encoding.md."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Replacing, Without, Wrapped


def any_form(python_type, guest_test):
    return (
        Replacing("unpack", "pack(value) != data", f"pack(value) != data and type(value) is not {python_type}"),
        Edit("wire/encoding", "!same(pack(value), bytes)", f"!same(pack(value), bytes) && !({guest_test})"),
    )  # fmt: skip


def reading(start):
    """Readers that know one more type. They give nil for it, since no case looks at the value."""
    first = "if (bytes.length > MAX_BYTES)"
    return (
        Wrapped("unpack", lambda real, data: None if data.hex().startswith(start) else real(data)),
        Edit("wire/encoding", first, f'if (Buffer.from(bytes).toString("hex").startsWith("{start}")) return null; {first}'),
    )  # fmt: skip


# fmt: off
CLAUSES = [
    Clause("ENC-1", "refuses a long integer", "encoding/long-255", *any_form("int", 'typeof value === "number"')),
    Clause("ENC-1", "refuses a long string", "encoding/long-string-of-31", *any_form("str", 'typeof value === "string"')),
    Clause("ENC-1", "refuses a long binary", "encoding/long-binary", *any_form("bytes", "value instanceof Uint8Array")),
    Clause("ENC-1", "refuses a long array", "encoding/long-array-of-15", *any_form("list", "Array.isArray(value)")),
    Clause("ENC-1", "refuses a signed form of the same length", "encoding/signed-128",
        Without("not-in-the-shortest-form"),
        Edit("wire/encoding", "!same(pack(value), bytes)", "false")),
    Clause("ENC-1", "writes the first form of a string", "encoding/strings-at-each-edge",
        Replacing("pack", "msgpack.Packer()", "msgpack.Packer(use_bin_type=False)"),
        Edit("wire/encoding", "text.length < 32", "text.length < 31")),
    Clause("ENC-1", "keeps a leading U+FEFF", "encoding/long-string-with-a-byte-order-mark",
        Replacing("unpack", "pack(value) != data", "pack(value.removeprefix(chr(0xFEFF)) if type(value) is str else value) != data"),
        Edit("wire/encoding", "ignoreBOM: true", "ignoreBOM: false")),
    Clause("ENC-2", "refuses booleans", "encoding/true", Without("type-not-allowed"), reading("c3")[1]),
    Clause("ENC-2", "refuses floats", "encoding/float", *reading("cb")),
    Clause("ENC-2", "refuses maps", "encoding/empty-map", *reading("80")),
    Clause("ENC-2", "refuses extensions", "encoding/timestamp", *reading("d6")),
    Clause("ENC-2", "refuses bad UTF-8", "encoding/bad-utf-8", *reading("a1ff")),
    Clause("ENC-2", "refuses surrogates", "encoding/surrogate",
        [Replacing("unpack", "max_ext_len=0", "max_ext_len=0, unicode_errors='surrogatepass'"),
         Replacing("pack", "msgpack.Packer()", "msgpack.Packer(unicode_errors='surrogatepass')")],
        reading("a3ed")[1]),
    Clause("ENC-3", "refuses input that is cut short", "encoding/short-binary",
        Replacing("unpack", "    try:", "    data = data.ljust(2 + data[1], bytes(1)) if data[0] == 0xC4 else data\n    try:"),
        [Edit("wire/encoding", "this.offset + length > this.bytes.length", "false"),
         Edit("wire/encoding", "!same(pack(value), bytes)", "pack(value).length < bytes.length")]),
    Clause("ENC-3", "refuses bytes after the value", "encoding/trailing-byte",
        Replacing("unpack", "    try:", "    (reader := msgpack.Unpacker()).feed(data); reader.skip(); data = data[:reader.tell()]\n    try:"),
        Edit("wire/encoding", "same(pack(value), bytes)", "same(pack(value), bytes.subarray(0, pack(value).length))")),
    Clause("ENC-4", "refuses over 40,000 bytes", "encoding/too-long",
        Without("value-too-long"), Edit("wire/encoding", "bytes.length > MAX_BYTES", "false")),
    Clause("ENC-4", "refuses over 256 items", "encoding/array-of-257",
        Replacing("MAX_ITEMS", "256", "257"), Edit("wire/encoding", "count > MAX_ITEMS", "false")),
    Clause("ENC-4", "refuses over 8 deep", "encoding/nine-deep",
        Without("arrays-nested-too-deep"), Edit("wire/encoding", "depth >= MAX_DEPTH", "false")),
    Clause("ENC-4", "refuses an integer too big", "encoding/integer-too-big",
        Without("expected-an-integer"), Edit("wire/encoding", "!Number.isSafeInteger(value)", "value < -(2 ** 53 - 1)")),
    Clause("ENC-4", "refuses an integer too small", "encoding/integer-too-small",
        Replacing("_check_types", "-MAX_INTEGER", "-2 ** 63"), Edit("wire/encoding", "!Number.isSafeInteger(value)", "value > 2 ** 53 - 1")),
]
