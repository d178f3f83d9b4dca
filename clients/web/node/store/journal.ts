/**
 * What joined a table's log, in order, so that replaying it gives the same log.
 *
 * Others' frames wait in memory. They are written with the next thing that we sign, in one
 * transaction that also takes a key for its step, and fails if that is taken (STEP-16).
 */

import { type Bytes, hex } from "../bytes.ts";
import type { Signed } from "../wire/signed.ts";
import type { Store } from "../world.ts";

interface Entry {
  readonly frame: Bytes;
  /** False for a proof of cheating, which is checked afresh when it is read. */
  readonly valid: boolean;
}

/** Every key of an evening's journals, or of one table's, starts so. */
export function journalPrefix(evening: string, table?: Bytes): string {
  return `journal/${evening}/${table ? hex(table) + "/" : ""}`;
}

export class Journal {
  private unwritten: Entry[] = [];
  private batches = 0;

  constructor(
    private readonly store: Store,
    private readonly prefix: string,
  ) {}

  async read(): Promise<Entry[]> {
    const batches = (await this.store.read(`${this.prefix}batch/`)) as Entry[][];
    this.batches = batches.length;
    return batches.flat();
  }

  note(entry: Entry): void {
    this.unwritten.push(entry);
  }

  /** When this has finished, and not before, what we have signed may be sent. */
  async writeOwn(signed: Signed): Promise<void> {
    // A seat has one fold, one message and one drop in a step, and one keep for each target there.
    const step = signed.tag === "fold" ? "" : signed.step;
    const target = signed.tag === "keep" ? signed.target : "";
    this.note({ frame: signed.frame, valid: true });
    await this.flush({ [`${this.prefix}signed/${signed.tag}/${step}/${target}`]: true });
  }

  async flush(taken: Record<string, unknown> = {}): Promise<void> {
    if (this.unwritten.length === 0) return;
    const key = `${this.prefix}batch/${String(this.batches).padStart(8, "0")}`;
    await this.store.write({ add: { ...taken, [key]: this.unwritten } });
    [this.unwritten, this.batches] = [[], this.batches + 1];
  }
}
