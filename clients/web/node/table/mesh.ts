/** A table's links: making them, heads, relaying, and telling all how it ended (specs/links.md). */

import { at, type Bytes, range, same } from "../bytes.ts";
import type { Context } from "../context.ts";
import { Malformed } from "../errors.ts";
import type { Log } from "../log/log.ts";
import { howGone } from "../log/outcome.ts";
import type { Verdict } from "../log/verdict.ts";
import { type AddressBook, addressesOf, noteAddresses, readAddresses } from "../net/addresses.ts";
import { Dialler } from "../net/dialler.ts";
import type { Link } from "../net/link.ts";
import { pack, type Value } from "../wire/encoding.ts";
import { tagOf, tuple } from "../wire/shape.ts";
import type { Signed } from "../wire/signed.ts";
import { Peer, readHead } from "./peer.ts";

const HEAD_EVERY = 1.5;
/** From each link in one round, so that a flood on one does not starve the rest. */
const FRAMES_AT_ONCE = 200;

export interface MeshListener {
  linked(peer: Peer): void;
  /** Any frame but `head` and `addresses`. It may throw `Malformed`, which costs the link. */
  received(peer: Peer, tag: string, frame: Value): void;
}

export class Mesh {
  readonly peers = new Map<number, Peer>();
  /** When we last had a link to anyone. */
  linkedAt: number;
  private readonly diallers = new Map<number, Dialler>();
  private readonly reachedAt: number[];
  /** What each seat's own heads have said of its ending. */
  private readonly endings: number[];
  private lastHead = { at: -Infinity, news: "" };
  private told: Verdict | "gone" | null = null;

  constructor(
    private readonly context: Context,
    private readonly log: Log,
    private readonly seat: number,
    private readonly book: AddressBook,
    linkKey: Bytes,
    private readonly listener: MeshListener,
  ) {
    const { members, id } = log.terms;
    const errand = { purpose: "rejoin", target: id, linkKey } as const;
    members.forEach(({ key }, other) => {
      if (other !== seat) this.diallers.set(other, new Dialler(context, book, key, errand));
    });
    this.linkedAt = context.clock.now;
    this.reachedAt = members.map(() => this.linkedAt);
    this.endings = members.map(() => 0);
  }

  get seats(): number[] {
    return range(this.log.terms.members.length);
  }

  hasPort(seat: number): boolean {
    return addressesOf(this.book, at(this.log.terms.members, seat).key).length > 0;
  }

  inReach(seat: number): boolean {
    const direct = seat === this.seat || this.peers.has(seat);
    return direct || [...this.peers.values()].some(({ head }) => head?.linked[seat]);
  }

  outOfReachFor(seat: number): number {
    return this.inReach(seat) ? 0 : this.context.clock.since(at(this.reachedAt, seat));
  }

  /** Makes the links that are missing, and handles all that has come. */
  poll(): void {
    for (const [seat, dialler] of this.diallers) {
      const link = this.peers.has(seat) ? undefined : dialler.poll();
      if (link) this.adopt(link);
    }
    for (const peer of this.peers.values()) {
      this.drain(peer);
      if (peer.link.down) this.peers.delete(peer.seat);
    }
    const { now } = this.context.clock;
    if (this.peers.size > 0) this.linkedAt = now;
    for (const seat of this.seats) if (this.inReach(seat)) this.reachedAt[seat] = now;
  }

  adopt(link: Link): void {
    const seat = this.log.terms.members.findIndex(({ key }) => same(key, link.key));
    const peer = new Peer(seat, link, this.log);
    this.peers.set(seat, peer);
    link.send(pack(["addresses", []]));
    if (this.told === null) peer.sendWindow(Infinity);
    else this.sendEnding(peer);
    link.send(this.head());
    this.listener.linked(peer);
  }

  /** Ends a round: tells of an ending (LINK-16), and sends a head if one is due (LINK-10). */
  report(): void {
    const { log } = this;
    const someoneHasGone = log.ended && this.seats.some((seat) => howGone(log, seat));
    const ending = log.verdict ?? (someoneHasGone ? "gone" : null);
    const fresh = ending !== this.told && ending !== null;
    this.told = ending;
    if (fresh) for (const peer of this.peers.values()) this.sendEnding(peer);

    const { wall } = this.context.clock;
    const news = `${[...this.peers.keys()].join()} ${this.endingOf(this.seat)}`;
    if (fresh || news !== this.lastHead.news || Math.abs(wall - this.lastHead.at) >= HEAD_EVERY) {
      this.lastHead = { at: wall, news };
      this.sendAll(this.head());
    }
  }

  sendAll(frame: Bytes): void {
    for (const { link } of this.peers.values()) link.send(frame);
  }

  /** Sends what has just joined the log to all who may lack it. */
  spread(signed: Signed, toAll: boolean): void {
    const own = signed.seat === this.seat;
    for (const peer of this.peers.values()) {
      const relayed = peer.head !== null && !peer.head.linked[signed.seat];
      const wanted = toAll || own || (relayed && peer.seat !== signed.seat);
      if (signed.tag !== "message" || (wanted && !peer.has(signed))) peer.send(signed, own);
    }
  }

  /** Passes on a frame from one seat to each peer that has no link to that seat. */
  relay(from: number, frame: Bytes): void {
    for (const { seat, head, link } of this.peers.values()) {
      if (seat !== from && head !== null && !head.linked[from]) link.send(frame);
    }
  }

  /** The seats that we would like to know our ending before we hang up. */
  get uninformed(): number[] {
    const { log } = this;
    const present = (seat: number) => log.verdict?.seat !== seat && howGone(log, seat) === null;
    const ours = this.endingOf(this.seat);
    return this.seats.filter((seat) => present(seat) && this.endingOf(seat) < ours);
  }

  close(): void {
    for (const dialler of this.diallers.values()) dialler.close();
    for (const { link } of this.peers.values()) link.close();
    this.peers.clear();
  }

  private drain(peer: Peer): void {
    try {
      for (let count = 0; count < FRAMES_AT_ONCE; count++) {
        const frame = peer.link.read();
        if (frame === undefined) return;
        this.handle(peer, frame);
      }
      this.context.clock.rouse();
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      peer.link.close();
    }
  }

  private handle(peer: Peer, frame: Value): void {
    const tag = tagOf(frame);
    if (tag === "head") {
      const head = readHead(frame, this.seats.length);
      head.endings.forEach((ending, seat) => {
        if (seat === peer.seat) this.endings[seat] = ending;
        else if (!this.peers.has(seat) && ending > 0) this.endings[seat] ||= 1;
      });
      peer.takeHead(head);
    } else if (tag === "addresses") {
      const told = readAddresses(tuple(frame, 2)[1]);
      if (!peer.toldAddresses) noteAddresses(this.book, peer.link.key, told);
      peer.toldAddresses = true;
    } else {
      this.listener.received(peer, tag, frame);
    }
  }

  private endingOf(seat: number): number {
    if (seat !== this.seat) return at(this.endings, seat);
    return this.log.verdict ? 2 : Number(this.log.ended);
  }

  private head(): Bytes {
    const { number, prev, messages } = this.log.open;
    const held = this.seats.map((seat) => messages.get(seat)?.id ?? null);
    const linked = this.seats.map((seat) => Number(this.peers.has(seat)));
    return pack(["head", number, prev, held, linked, this.seats.map((s) => this.endingOf(s))]);
  }

  private sendEnding(peer: Peer): void {
    const { verdict } = this.log;
    if (verdict) peer.forgetDeliveries();
    peer.sendWindow();
    if (verdict) peer.link.send(verdict.frame);
  }
}
