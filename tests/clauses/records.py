"""The clauses of specs/records.md."""

from tests.clauses.clause import Clause, Covered, Edit
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped

RECORD = "log/record"
JOINS = 'must(log.take(item, random) === "joined" || log.verdict !== null);'
ENDS = "must(offset - start <= MAX_BYTES && offset <= record.length);"
READS = "const item = readItem(unpack(bytes), log.terms);"


def skipping(code):
    """A reader that passes over an item which it should refuse for this reason."""

    def take_item(real, log, data):
        try:
            return real(log, data)
        except Exception as error:
            if error.code != code:
                raise
            return []

    return Wrapped("take_item", take_item)


def passing_over(condition):
    return Edit(RECORD, READS, f"{READS} if ({condition}) continue;")


def idle(python):
    """A reader that passes over an item which adds nothing, if this holds of it."""
    return Replacing("take_item", "if accepted or log.fault", f"if accepted or log.fault or {python}")  # fmt: skip


def trying(statement):
    return Edit(RECORD, READS, f"let item; try {{ {READS[6:]} }} catch {{ {statement} }}")


# fmt: off
CLAUSES = [
    Clause("REC-1", "checks the first line", "records/damaged/other-version",
        Replacing("read_items", "start == magic(version)", "start.startswith(_PREFIX)"), Edit(RECORD, "same(record.subarray(0, FIRST_LINE.length), FIRST_LINE)", "true")),
    Clause("REC-1", "wants valid terms", "records/damaged/invalid-terms", *[Covered("there is no log without terms, and TERMS-1 has the clauses of their validity")] * 2),
    Clause("REC-1", "refuses an end within an item", "records/damaged/cut-in-an-item",
        Replacing("_items", "raise Malformed(code='record-cut-short')", "return"), Edit(RECORD, ENDS, "if (offset > record.length) return;")),
    Clause("REC-1", "refuses an end within a length", "records/damaged/cut-in-a-length",
        Replacing("_items", "(header := file.read(4))", "len(header := file.read(4)) == 4"), Edit(RECORD, "offset < record.length;", "offset + 4 <= record.length;")),
    Clause("REC-1", "refuses an item over 40,000 bytes", "records/damaged/huge-item", *[Covered("ENC-4 refuses it too")] * 2),
    Clause("REC-2", "refuses a malformed message", "records/damaged/bad-signature", skipping("wrong-signature"), trying("continue;")),
    Clause("REC-2", "refuses a repeated one", "records/damaged/message-twice", Without("bad-item"), passing_over("log.held(item)")),
    Clause("REC-2", "refuses an early one", "records/damaged/steps-swapped",
        Replacing("take_item", "    if isinstance(item, Item)", "    if item.step > log.step: return []\n    if isinstance(item, Item)"), passing_over("item.step > log.open.number")),
    Clause("REC-2", "refuses one of an unknown prev", "records/damaged/unknown-prev",
        idle("item.prev != log.prev"), Edit(RECORD, JOINS, 'must(log.take(item, random) !== "ignored" || log.verdict !== null);')),
    Clause("REC-2", "refuses one that is late but valid", "records-2/damaged/message-after-a-complete-drop",
        idle("item.seat in log.gone"), passing_over("log.wentOutAt(item.seat)")),
    Clause("REC-2", "refuses one too old to judge", "records/window/fork-before-it", idle("item.step not in log.window"), passing_over("item.step < log.window[0].number")),
    Clause("REC-2", "refuses a fold that it holds", "records-2/damaged/fold-twice", Assuming("VotingLog._add_fold", "is_same", False), passing_over('item.tag === "fold" && log.held(item)')),
    Clause("REC-2", "refuses a drop that it holds", "records-2/damaged/drop-twice", Assuming("VotingLog._add_ballot", "is_same", False), passing_over('item.tag === "drop" && log.held(item)')),
    Clause("REC-2", "refuses any other frame", "records/damaged/head",
        Replacing("take_item", "    if isinstance(item, Item)", "    if not isinstance(item, Item): return []\n    if isinstance(item, Item)"),
        Edit(RECORD, READS, f'if (unpack(bytes)[0] === "head") continue; {READS}')),
    Clause("REC-3", "wants the verdict last", "records/damaged/message-after-the-verdict", Without("item-after-the-proof-of-cheating"), Edit(RECORD, "log.verdict === null && ", "")),
    Clause("REC-4", "wants version 2's first line for its terms", "records-2/damaged/magic-of-version-1",
        Without("terms-of-another-version", within="RecordReader"), Edit(RECORD, "same(record.subarray(0, FIRST_LINE.length), FIRST_LINE)", "true")),
    Clause("REC-4", "wants its terms after its first line", "records-2/damaged/terms-of-version-1",
        Replacing("RecordReader.__init__", "self.log.terms.version is not version", "self.log.terms.version.number > version.number"), Covered("it reads no terms of version 1")),
    Clause("REC-4", "wants its frames", "records-2/damaged/goodbye", Without("frame-of-another-version"), trying("continue;")),
    Clause("REC-4", "refuses an early fold", "records-2/damaged/early-fold", Assuming("_is_in_place", "Signed", True), Edit(RECORD, "item.step <= log.open.number", "true")),
    Clause("REC-4", "refuses an early message", "records-2/damaged/early-message", *[Covered("it does not join the log, which REC-2 asks")] * 2),
    Clause("REC-4", "wants a drop for the open step", "records-2/damaged/drop-for-a-closed-step",
        Assuming("_is_in_place", "step ==", True), Edit(RECORD, "item.step === log.open.number", "true")),
    Clause("REC-4", "on a seat whose place is empty", "records-2/damaged/drop-on-a-seat-that-has-spoken",
        Assuming("_is_in_place", "awaited", True), Edit(RECORD, "log.awaited.includes(item.target)", "true")),
    Clause("REC-4", "which a fold fills too", "records-2/damaged/drop-on-a-seat-that-has-folded",
        Replacing("_is_in_place", "log.awaited", "log.referee.owing"), Edit(RECORD, "log.awaited.includes(item.target)", "!log.open.messages.has(item.target)")),
    Clause("REC-4", "refuses a keep", "records-2/damaged/keep", Assuming("_is_in_place", "is_drop", True), Edit(RECORD, "      return false;", "return true;")),
    Clause("REC-4", "frees a proof from the rules of order", "records-2/conflict/fold-and-a-later-message",
        Wrapped("_is_in_place", lambda real, log, item: real(log, getattr(item, "second", item))),
        Edit(RECORD, "      return true;", "return unpack(item.frame).slice(1).every((half) => unpack(unpack(half)[1])[2] <= log.open.number);")),
]
