/**
 * A guest's node for the Python tests, which can have the mishaps of a phone. It reads and writes
 * the messages of messages.ts, one to a line, and also obeys the lines in `Mishap`.
 * Its argument is how many times faster than real time its clock runs.
 */

import { createInterface } from "node:readline";

import type { ToNode } from "../../messages.ts";
import { worldWith } from "../../node/browser/platform.ts";
import { SparError } from "../../node/errors.ts";
import { Guest } from "../../node/guest.ts";
import { MemoryStore } from "../../node/store/memory.ts";
import type { Changes, World } from "../../node/world.ts";

type Mishap =
  /** The page is gone, with its links. The next `start` goes to a new one with the same storage. */
  | { type: "close" }
  /** The same, but the old page runs on. */
  | { type: "another-tab" }
  /** Nothing runs, and the links are lost. */
  | { type: "freeze" }
  | { type: "thaw"; seconds: number }
  | { type: "disk-full" }
  | { type: "evict" }
  | { type: "back-up" }
  | { type: "restore" }
  /** All that is stored, as JSON in which bytes are `{hex}`. To `dump` is answered with `rows`. */
  | { type: "dump" }
  | { type: "load"; json: string };

const RATE = Number(process.argv[2] ?? 1);

let rows = new Map<string, unknown>();
let backup = rows;
let diskIsFull = false;
let tabs = 0;

class Disk extends MemoryStore {
  override async write(changes: Changes): Promise<void> {
    if (diskIsFull) throw new SparError("storage");
    return super.write(changes);
  }
}

class Tab {
  readonly guest: Guest;
  private slept = 0;
  /** While frozen, what would have run. */
  private postponed: (() => void)[] | null = null;
  private readonly hangUps = new Set<() => void>();

  constructor(tab = ++tabs) {
    const real = worldWith(new Disk(rows));
    const run = (work: () => void) => (this.postponed ? this.postponed.push(work) : work());
    const world: World = {
      ...real,
      now: () => RATE * real.now() + 1000 * this.slept,
      after: (ms, callback) => real.after(ms / RATE, () => run(callback)),
      dial: (address, listener) => {
        const socket = real.dial(address, listener);
        this.hangUps.add(() => (socket.close(), run(listener.closed)));
        return socket;
      },
    };
    const post = (message: object) => console.log(JSON.stringify({ ...message, tab }));
    this.guest = new Guest(world, post, console.error);
  }

  freeze(): void {
    this.postponed = [];
    this.hangUps.forEach((hangUp) => hangUp());
    this.hangUps.clear();
  }

  thaw(seconds: number): void {
    const { postponed } = this;
    [this.postponed, this.slept] = [null, this.slept + seconds];
    postponed?.forEach((work) => work());
  }
}

let tab = new Tab();

function asHex(_: string, value: unknown): unknown {
  return value instanceof Uint8Array ? { hex: Buffer.from(value).toString("hex") } : value;
}

function asBytes(_: string, value: { hex?: string } | null): unknown {
  return value?.hex === undefined ? value : new Uint8Array(Buffer.from(value.hex, "hex"));
}

function obey(message: ToNode | Mishap): unknown {
  switch (message.type) {
    case "close":
      tab.freeze();
      diskIsFull = false;
      return (tab = new Tab());
    case "another-tab":
      return (tab = new Tab());
    case "freeze":
      return tab.freeze();
    case "thaw":
      return tab.thaw(message.seconds);
    case "disk-full":
      return (diskIsFull = true);
    case "evict":
      return rows.clear();
    case "back-up":
      return (backup = new Map(rows));
    case "restore":
      return (rows = backup);
    case "dump":
      return console.log(JSON.stringify({ type: "rows", json: JSON.stringify([...rows], asHex) }));
    case "load":
      rows = new Map(JSON.parse(message.json, asBytes) as [string, unknown][]);
      return (tab = new Tab());
    default:
      return tab.guest.receive(message);
  }
}

createInterface({ input: process.stdin })
  .on("line", (line) => obey(JSON.parse(line)))
  .on("close", () => process.exit());
