/** The callers that other seats have told us of, and which of them may come in (EVE-4). */

import { type Bytes, hex, same } from "../bytes.ts";
import { readKey } from "../crypto/signing.ts";
import { type Identity, seatOf } from "../lobby/proposal.ts";
import { howGone } from "../log/outcome.ts";
import { noteAddresses, readAddresses } from "../net/addresses.ts";
import { yesOrNo } from "../player.ts";
import { maxSeats } from "../rules/game.ts";
import type { Evening } from "../store/evening.ts";
import { nameOf } from "../table/events.ts";
import type { Table } from "../table/table.ts";
import { pack } from "../wire/encoding.ts";
import { likeness, readName } from "../wire/names.ts";
import { bin32, optional, tuple } from "../wire/shape.ts";
import { entryOf, peopleOf, seatWith, type Terms } from "../wire/terms.ts";
import { Allowance } from "./allowance.ts";
import type { Answers } from "./answers.ts";
import type { Wishes } from "./wishes.ts";

const HELD_FOR = 10;
const MAX_CALLERS = 7;
const MAX_DECISIONS = 256;

interface Caller {
  readonly name: string;
  readonly key: Bytes;
  /** Null if they only watch. */
  readonly nonce: Bytes | null;
  readonly addresses: string[];
  readonly heardAt: number;
}

/** By key and nonce: true if our player has admitted them, and false if anyone has declined. */
export type Decisions = Map<string, boolean>;

/** When someone could sit down: after this hand, after this match, or now. */
export function whenSeated(terms: Terms, ended: boolean): string {
  if (ended) return "now";
  return terms.stake > 0 ? "hand" : "match";
}

function label({ key, nonce }: Pick<Identity, "key" | "nonce">): string {
  return hex(key) + hex(nonce);
}

export class Callers {
  private readonly heard = new Map<string, Caller>();
  private readonly newcomers: Allowance;

  constructor(
    private readonly table: Table,
    private readonly evening: Evening,
    private readonly decisions: Decisions,
    private readonly wishes: Wishes,
    private readonly answers: Answers,
  ) {
    this.newcomers = new Allowance(table.context.clock, 20, 1 / 3);
  }

  receiveCaller(frame: unknown): void {
    const [, , name, key, nonce, addresses] = tuple(frame, 6);
    const caller = {
      name: readName(name),
      key: readKey(key),
      nonce: optional(nonce, bin32),
      addresses: readAddresses(addresses),
      heardAt: this.table.context.clock.now,
    };
    const held = this.heard.get(hex(caller.key));
    const isNew = held === undefined || held.nonce?.join() !== caller.nonce?.join();
    const word = this.wordFor(caller);
    const mayWait = word === "full" ? this.makeWayFor(caller) : word === "wait";
    if (mayWait && (!isNew || this.newcomers.take())) this.heard.set(hex(caller.key), caller);
  }

  receiveDecline(by: number, frame: unknown): void {
    const [, , key, nonce] = tuple(frame, 4);
    const declined = label({ key: bin32(key), nonce: bin32(nonce) });
    const caller = this.wanting.find((each) => label(each) === declined);
    if (caller === undefined) return;
    this.decide(caller, false);
    const values = { by: nameOf(this.table.terms, by), player: caller.name };
    this.table.context.player.notice("latecomer-declined", values);
  }

  holds(key: Bytes): boolean {
    return this.held.some((caller) => same(caller.key, key));
  }

  /** Less any whom others have named for a table without us: a caller takes the first seat. */
  get admitted(): Identity[] {
    const { log, seat } = this.table;
    const rivals = log.ended ? this.answers.yeses.filter(({ seats }) => !seats.includes(seat)) : [];
    const taken = rivals.flatMap(({ callers }) => callers.map(label));
    const free = this.wanting.filter((caller) => !taken.includes(label(caller)));
    return free.filter((caller) => this.decisions.get(label(caller)));
  }

  get undecided(): Identity[] {
    return this.wanting.filter((caller) => !this.decisions.has(label(caller)));
  }

  /** Asks our player about each caller who is new. */
  ask(): void {
    const { terms, log, mesh, seat, context } = this.table;
    for (const caller of this.undecided) {
      const latecomer = {
        event: "latecomer",
        player: caller.name,
        key: hex(caller.key),
        returning: peopleOf(terms).some(({ key }) => same(key, caller.key)),
        when: whenSeated(terms, log.ended),
        new_key: context.profile.hasNewKey(caller),
      } as const;
      const yes = context.player.ask(latecomer, yesOrNo);
      if (yes !== undefined) this.decide(caller, yes);
      if (yes === false) mesh.sendAll(pack(["decline", seat, caller.key, caller.nonce]));
    }
  }

  /** Notes where those of them who have a seat at the next table listen. */
  noteAddressesFor({ members }: Terms): void {
    for (const { key } of members) {
      noteAddresses(this.evening.book, key, this.heard.get(hex(key))?.addresses ?? []);
    }
  }

  private get held(): Caller[] {
    const { clock, player } = this.table.context;
    for (const { name, key, nonce, heardAt } of this.heard.values()) {
      if (clock.since(heardAt) <= HELD_FOR) continue;
      this.heard.delete(hex(key));
      if (nonce) player.notice("latecomer-has-gone", { player: name });
    }
    return [...this.heard.values()];
  }

  /** Those who want a seat, and have none in a hand under way. */
  private get wanting(): Identity[] {
    const { log, terms } = this.table;
    const isPlaying = (key: Bytes) =>
      !log.ended && terms.members.some((m, seat) => same(m.key, key) && !howGone(log, seat));
    return this.held.flatMap(({ name, key, nonce }) =>
      nonce && !isPlaying(key) ? [{ name, key, nonce }] : [],
    );
  }

  /** Whether there is room now. Seats that gave the last place to different callers so agree. */
  private makeWayFor(caller: Caller): boolean {
    const keys = this.wanting.map(({ key }) => hex(key));
    const highest = keys.sort().at(-1) ?? "";
    if (caller.nonce && hex(caller.key) < highest) this.heard.delete(highest);
    return this.wordFor(caller) === "wait";
  }

  /** What we would say to a knock. `wait` is `between` or `playing`. */
  private wordFor({ name, key, nonce }: Caller): "wait" | "full" | "no" {
    const { log, terms, mesh } = this.table;
    if (nonce && seatOf(terms, { name, key, nonce }) >= 0) return "no";
    if (nonce && this.decisions.get(label({ key, nonce })) === false) return "no";
    const isTheirs = (each: { key: Bytes }) => same(each.key, key);
    const seat = seatWith(terms, key);
    if (entryOf(terms, key)?.welcome === false || log.verdict?.seat === seat) return "no";

    const others = this.held.filter((each) => !isTheirs(each));
    const misnamed = peopleOf(terms).some((each) => isTheirs(each) && each.name !== name);
    const alike = [...peopleOf(terms), ...others].some(
      (each) => !isTheirs(each) && likeness(each.name) === likeness(name),
    );
    const staying = mesh.seats.filter(
      (s) => s !== seat && !howGone(log, s) && !this.wishes.sitsOut(s),
    );
    const taken = staying.length + this.wanting.filter((each) => !isTheirs(each)).length;
    const full = nonce !== null && taken >= Math.min(this.evening.seats, maxSeats(terms.game));
    if (misnamed || alike) return "no";
    return full || others.length >= MAX_CALLERS ? "full" : "wait";
  }

  private decide(caller: Identity, admitted: boolean): void {
    const { decisions } = this;
    decisions.set(label(caller), admitted);
    if (!admitted) this.heard.delete(hex(caller.key));
    for (const oldest of [...decisions.keys()].slice(0, -MAX_DECISIONS)) decisions.delete(oldest);
    this.table.context.clock.rouse();
  }
}
