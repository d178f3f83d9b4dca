/** A guest with the link key and no seat, who waits for one or just watches (specs/evening.md). */

import { at, type Bytes, hex, present, same } from "../bytes.ts";
import type { Context } from "../context.ts";
import { digest } from "../crypto/hashing.ts";
import { Malformed, SparError } from "../errors.ts";
import { checkOurSeat, seatOf } from "../lobby/proposal.ts";
import { noteTable, readAddressesBySeat } from "../net/addresses.ts";
import { Dialler } from "../net/dialler.ts";
import type { Link } from "../net/link.ts";
import { yesOrNo } from "../player.ts";
import { type Evening, saveEvening, type Seating } from "../store/evening.ts";
import { nonceOf } from "../table/secrets.ts";
import { pack, type Value } from "../wire/encoding.ts";
import { bin, must, text, tuple } from "../wire/shape.ts";
import { entryOf, peopleOf, readTerms, seatWith, type Terms } from "../wire/terms.ts";
import { whenSeated } from "./callers.ts";
import { conditionsOf } from "./plan.ts";

// All in seconds.
const [KNOCK_EVERY, NO_WORD] = [2, 20];
const [KNOCKING_FOR, WATCHING_FOR] = [3600, 12 * 3600];

interface Door {
  readonly dialler: Dialler;
  link?: Link;
  knockedAt: number;
}

export class Knocking {
  /** By key in hex. */
  private readonly doors = new Map<string, Door>();
  private startedAt: number;
  private heardAt: number;
  private word = "";
  private told = "";
  private wasHeld = false;

  /** `secret` is null while we only watch. */
  constructor(
    private readonly context: Context,
    private readonly evening: Evening,
    private terms: Terms,
    private secret: Bytes | null,
  ) {
    this.startedAt = this.heardAt = context.clock.now;
  }

  /** Gives the seat that was offered, or null if none came or our player wants none. */
  async run(): Promise<Seating | null> {
    try {
      return await this.context.until(() => this.round());
    } finally {
      for (const { dialler, link } of this.doors.values()) {
        dialler.close();
        link?.close();
      }
      this.context.player.sayOnline(true);
    }
  }

  private get us() {
    const { key } = this.context.profile.signer;
    const known = peopleOf(this.terms).find((each) => same(each.key, key));
    const name = known?.name ?? this.evening.name;
    return { name, key, nonce: this.secret && nonceOf(this.secret) };
  }

  private async round(): Promise<Seating | null | undefined> {
    const { player, clock } = this.context;
    if (player.leaving) return null;
    for (const { key } of this.terms.members) {
      if (!same(key, this.us.key) && !this.doors.has(hex(key))) this.addDoor(key);
    }
    for (const [key, door] of this.doors) {
      this.knock(
        door,
        this.terms.members.some((member) => hex(member.key) === key),
      );
      const offered = this.offeredSeat();
      if (offered) return offered;
    }
    player.sayOnline(clock.since(this.heardAt) < 3 * KNOCK_EVERY);
    if (clock.since(this.heardAt) > NO_WORD) return this.giveUp("nobody-is-playing-any-more");
    if (clock.since(this.startedAt) > this.longestWait) return this.giveUp("no-seat-came");
    if (this.word === "declined") return this.giveUp("table-declined-you");
    if (this.word === "name")
      throw new SparError(this.mayBeOurs ? "name-is-a-guests" : "name-is-taken");
    if (this.word === "full" && !this.hasPlayed && !this.wasHeld) {
      // A seat that holds us may have yet to say so.
      if (clock.since(this.startedAt) < KNOCK_EVERY) return undefined;
      throw new SparError("table-is-full");
    }
    this.tellUnderway();
    return this.secret === null ? this.offerToComeBack() : undefined;
  }

  /** A browser that has lost its storage has lost its key too, and then knows only the name. */
  private get mayBeOurs(): boolean {
    const { book, name } = this.evening;
    return this.terms.members.some((member) => member.name === name && !book[hex(member.key)]);
  }

  private get longestWait(): number {
    return this.secret ? KNOCKING_FOR : WATCHING_FOR;
  }

  private get hasPlayed(): boolean {
    return this.evening.accounts.length > 0;
  }

  private giveUp(code: string): null {
    const values = { minutes: this.longestWait / 60 };
    if (!this.hasPlayed) throw new SparError(code, values);
    this.context.player.notice("no-later-table-came", { cause: { code, values } });
    return null;
  }

  private addDoor(key: Bytes): void {
    const linkKey = present(this.evening.linkKey);
    const errand = { purpose: "knock", target: digest("evening", linkKey), linkKey } as const;
    const dialler = new Dialler(this.context, this.evening.book, key, errand);
    this.doors.set(hex(key), { dialler, knockedAt: -Infinity });
  }

  private knock(door: Door, isMember: boolean): void {
    const { clock } = this.context;
    if (!isMember) door.dialler.close();
    if (isMember && door.link === undefined && clock.since(door.knockedAt) >= KNOCK_EVERY) {
      door.link = door.dialler.poll();
      door.link?.send(pack(["knock", this.us.name, this.us.nonce, []]));
    }
    if (door.link === undefined) return;
    try {
      const frame = door.link.read();
      if (frame === undefined && !door.link.down) return;
      if (frame !== undefined) this.hear(frame, door.link.key);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
    }
    door.link.close();
    [door.link, door.knockedAt] = [undefined, clock.now];
  }

  private hear(frame: Value, from: Bytes): void {
    const [tag, written, addresses, word] = tuple(frame, 4);
    const terms = readTerms(bin(written));
    must(tag === "elsewhere" && seatWith(terms, from) >= 0);
    noteTable(this.evening.book, terms, readAddressesBySeat(addresses, terms));
    [this.terms, this.word, this.heardAt] = [terms, text(word), this.context.clock.now];
    this.wasHeld ||= this.word !== "full";
  }

  private offeredSeat(): Seating | undefined {
    const { terms, secret } = this;
    if (secret === null) return undefined;
    const us = { ...this.us, nonce: nonceOf(secret) };
    if (seatOf(terms, us) < 0) return undefined;
    try {
      const { opening } = at(terms.members, checkOurSeat(terms, us));
      const entry = entryOf(terms, us.key);
      const account = this.evening.accounts.find(
        ({ table }) => entry && table === hex(entry.table),
      );
      // A seat that left before its hand ended does not know its total.
      const known = account?.agreed && account.final ? account.members : [];
      const total = known.find(({ key }) => key === hex(us.key))?.total ?? entry?.total;
      const honest = opening === (entry?.carried ? entry.total : 0) && total === entry?.total;
      must(honest, "terms-misstate-your-total");
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      throw new SparError("offered-unusable-terms", { cause: { code: error.code } });
    }
    return { terms: terms.bytes, secret };
  }

  private get players(): string[] {
    return this.terms.members.map(({ name }) => name).filter((name) => name !== this.us.name);
  }

  private tellUnderway(): void {
    const underway = {
      event: "underway",
      players: this.players,
      conditions: conditionsOf(this.terms),
      when: whenSeated(this.terms, this.word === "between"),
      knocking: this.secret !== null,
      seconds: this.longestWait,
    } as const;
    const news = JSON.stringify(underway);
    if (this.word !== "" && news !== this.told) {
      this.context.player.tell(underway);
      this.told = news;
    }
  }

  private async offerToComeBack(): Promise<null | undefined> {
    const { player, world, clock } = this.context;
    if (this.word === "") return undefined;
    const yes = player.ask({ event: "come-back", players: this.players }, yesOrNo);
    if (yes === undefined) return undefined;
    if (!yes) return null;
    [this.secret, this.startedAt] = [world.random(32), clock.now];
    this.evening.stage = { at: "door", terms: this.terms.bytes, secret: this.secret };
    await saveEvening(world.store, this.evening, world.now());
    return undefined;
  }
}
