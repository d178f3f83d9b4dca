/** The record of a table, written and read (specs/records.md). */

import { type Bytes, fromInteger, type Random, same, toInteger, utf8 } from "../bytes.ts";
import { MAX_BYTES, unpack } from "../wire/encoding.ts";
import { must } from "../wire/shape.ts";
import { readTerms } from "../wire/terms.ts";
import { Log } from "./log.ts";
import { type Item, readItem } from "./verdict.ts";

const FIRST_LINE = utf8("spar-record/2\n");
const MAX_RECORD = 2 ** 30;

/** In the one order that makes every seat's record the same. */
export function writeRecord(log: Log): Bytes {
  const items = [log.terms.bytes];
  const folds = [...log.folds.values()].sort((a, b) => a.seat - b.seat);
  const windowStart = log.steps.length - log.window.length;
  for (const step of log.steps) {
    const folded = folds.filter((fold) => Math.max(fold.step, windowStart) === step.number);
    const drops = step.speakers
      .filter((seat) => step.dropped(seat) && !log.foldStandsIn(seat, step))
      .flatMap((seat) => step.cast("drop", seat));
    items.push(...[...folded, ...step.ordered, ...drops].map(({ frame }) => frame));
  }
  if (log.verdict) items.push(log.verdict.frame);

  const parts = [FIRST_LINE, ...items.flatMap((item) => [fromInteger(item.length, 4), item])];
  // A long table has more parts than a call can have arguments.
  const record = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((offset, part) => (record.set(part, offset), offset + part.length), 0);
  return record;
}

/** Checks everything in a record. A damaged one is malformed. */
export function readRecord(record: Bytes, random: Random): Log {
  let log: Log | null = null;
  for (const bytes of itemsOf(record)) {
    if (log === null) {
      log = new Log(readTerms(bytes));
      continue;
    }
    const item = readItem(unpack(bytes), log.terms);
    must(log.verdict === null && isInOrder(log, item));
    must(log.take(item, random) === "joined" || log.verdict !== null);
  }
  must(log !== null);
  return log;
}

function* itemsOf(record: Bytes): Generator<Bytes> {
  must(record.length <= MAX_RECORD && same(record.subarray(0, FIRST_LINE.length), FIRST_LINE));
  for (let offset = FIRST_LINE.length; offset < record.length;) {
    const start = offset + 4;
    offset = start + Number(toInteger(record.subarray(offset, start)));
    must(offset - start <= MAX_BYTES && offset <= record.length);
    yield record.subarray(start, offset);
  }
}

/** REC-4. */
function isInOrder(log: Log, item: Item): boolean {
  switch (item.tag) {
    case "verdict":
      return true;
    case "keep":
      return false;
    case "drop":
      return item.step === log.open.number && log.awaited.includes(item.target);
    default:
      return item.step <= log.open.number;
  }
}
