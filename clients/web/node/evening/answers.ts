/** Each seat's signed yes or no to another table, and which of them count (specs/lobby.md). */

import { type Bytes, present } from "../bytes.ts";
import { readKey } from "../crypto/signing.ts";
import type { Identity } from "../lobby/proposal.ts";
import { WINDOW } from "../log/log.ts";
import type { Peer } from "../table/peer.ts";
import type { Table } from "../table/table.ts";
import { pack, unpack } from "../wire/encoding.ts";
import { readName } from "../wire/names.ts";
import { bin32, list, optional, tuple } from "../wire/shape.ts";
import { type Envelope, readEnvelope, signFrame } from "../wire/signed.ts";
import { MAX_SEATS, seatWith, type Terms } from "../wire/terms.ts";
import { type Plan, readChange, readSeats, sameChange } from "./plan.ts";

/** How long a seat that said yes must be out of reach to have gone on without us, in seconds. */
const GONE_ON = 10;

export interface Onward extends Envelope, Plan {
  /** Null for a no. */
  readonly nonce: Bytes | null;
  readonly callers: readonly Identity[];
}

function readOnward(frame: unknown, terms: Terms): Onward {
  const [envelope, [nonce, change, seats, callers]] = readEnvelope(frame, 4, terms);
  return {
    ...envelope,
    nonce: optional(nonce, bin32),
    change: optional(change, readChange),
    seats: readSeats(seats, terms.members.length),
    callers: list(callers, MAX_SEATS, (caller) => {
      const [name, key, itsNonce] = tuple(caller, 3);
      return { name: readName(name), key: readKey(key), nonce: bin32(itsNonce) };
    }),
  };
}

export class Answers {
  ours: Onward | null = null;
  /** The open step when our table ended or stalled. */
  stoppedAt: number | null = null;
  private readonly held = new Map<number, Onward>();
  /** The seats that have followed their yes with a no, to tell us that we are no member. */
  private readonly dismissing = new Set<number>();

  constructor(private readonly table: Table) {}

  linked({ seat, link }: Peer): void {
    this.held.delete(seat);
    for (const answer of [this.ours, ...this.held.values()]) if (answer) link.send(answer.frame);
  }

  receive(peer: Peer, frame: unknown): void {
    const { log, mesh, terms, seat } = this.table;
    const answer = readOnward(frame, terms);
    const ownLink = peer.seat === answer.seat;
    if (answer.seat === seat || (!ownLink && mesh.peers.has(answer.seat))) return;
    if (answer.step > log.open.number + WINDOW) return;
    const held = this.held.get(answer.seat);
    if (held === undefined || answer.step > held.step) {
      this.held.set(answer.seat, answer);
      if (answer.nonce) this.dismissing.delete(answer.seat);
      mesh.sendAll(answer.frame);
    } else if (answer.step === held.step && held.nonce && !answer.nonce) {
      this.dismissing.add(answer.seat);
    }
  }

  /** A seat's answer, if it counts. */
  of(seat: number): Onward | undefined {
    const { log, mesh } = this.table;
    if (seat === this.table.seat) return this.ours ?? undefined;
    const answer = this.held.get(seat);
    if (answer === undefined || mesh.peers.get(seat)?.head === null) return undefined;
    const slack = log.verdict ? mesh.seats.length : 0;
    const recent = answer.step >= (this.stoppedAt ?? log.open.number) - slack;
    const opened = log.verdict !== null || answer.step <= log.open.number;
    return recent && opened && answer.step > this.lastCountingStep ? answer : undefined;
  }

  /** The other seats whose answer is yes. */
  get yeses(): Onward[] {
    const others = this.table.mesh.seats.filter((seat) => seat !== this.table.seat);
    return others.flatMap((seat) => this.of(seat) ?? []).filter(({ nonce }) => nonce !== null);
  }

  /** Among the seats of our own yes: who may yet answer, and the yeses that agree with ours. */
  get toOurs(): { pending: number[]; yeses: Onward[] } {
    const { mesh } = this.table;
    const { seats, change, seat: us } = present(this.ours);
    const pending = seats.filter((seat) => !this.of(seat) && mesh.outOfReachFor(seat) < GONE_ON);
    const yeses = seats
      .flatMap((seat) => this.of(seat) ?? [])
      .filter((yes) => yes.nonce && sameChange(yes.change, change) && yes.seats.includes(us));
    return { pending, yeses };
  }

  /** The seats that have gone on without us, however few. */
  get goneOn(): number[] {
    const { log, mesh } = this.table;
    const signedSince = ({ seat, step }: Onward) =>
      log.steps.slice(step + 1).some(({ messages }) => messages.has(seat));
    const hasGone = ({ seat }: Onward) =>
      this.dismissing.has(seat) || (!this.ours?.nonce && mesh.outOfReachFor(seat) >= GONE_ON);
    return this.yeses.filter((yes) => !signedSince(yes) && hasGone(yes)).map(({ seat }) => seat);
  }

  /** The frame of a yes. It is not sent until `give`. */
  signYes(nonce: Bytes, { change, seats }: Plan, callers: readonly Identity[]): Bytes {
    const named = callers.map((caller) => [caller.name, caller.key, caller.nonce]);
    return this.sign([nonce, change && change.bytes, seats, named]);
  }

  signNo(step?: Envelope): Bytes {
    return this.sign([null, null, [], []], step);
  }

  give(frame: Bytes): Onward {
    const { table } = this;
    this.ours = readOnward(unpack(frame), table.terms);
    if (this.ours.nonce) table.heeded = this.ours.seats;
    table.mesh.sendAll(frame);
    return this.ours;
  }

  /** Tells each linked seat that has no place at the next table. */
  dismissAllBut(next: Terms): void {
    for (const { link } of this.table.mesh.peers.values()) {
      if (seatWith(next, link.key) < 0 && this.ours) link.send(this.signNo(this.ours));
    }
  }

  private sign(fields: Parameters<typeof signFrame>[4], like?: Envelope): Bytes {
    const { log, seat, terms, context } = this.table;
    const header = like ?? { step: log.open.number, seat, prev: log.open.prev };
    return pack(signFrame(context.profile.signer, terms, "onward", header, fields));
  }

  /** The last `ack` of the last hand that counts, as far as the window shows it. */
  private get lastCountingStep(): number {
    const { window } = this.table.log;
    const lastAcks = window
      .slice(0, -1)
      .filter(({ kind, position }) => kind === "ack" && position.hand?.score);
    return lastAcks.at(-1)?.number ?? -1;
  }
}
