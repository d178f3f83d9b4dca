/** From a code to a table, through as many lost links as a phone has. */

import { type Bytes, present, same } from "../bytes.ts";
import type { Context } from "../context.ts";
import { Malformed, SparError } from "../errors.ts";
import { Call } from "../net/call.ts";
import { Dialler } from "../net/dialler.ts";
import { Link } from "../net/link.ts";
import { type Evening, saveEvening } from "../store/evening.ts";
import { nonceOf } from "../table/secrets.ts";
import { readTerms, type Terms } from "../wire/terms.ts";
import { numberOf } from "./code.ts";
import { type Heard, Joiner } from "./joiner.ts";

/** How long an opener holds a seat, and so how long we try to get back to it, in seconds. */
const HELD_FOR = 600;
const [PAUSE, CUT_OFF] = [1, 2];
/** How long the other members are tried once the opener says that it has no such lobby. */
const LAST_TRIES = 15;
/** A browser cannot tell an opener that has gone from a lost network, so its player must judge. */
const PERHAPS_GONE = 10;

/** With `begin` comes a link to one of the table's seats. */
export type Arrival = Heard & { readonly link?: Link };

export class Lobby {
  private call: Call | null = null;
  private joiner: Joiner | null = null;
  private nextCallAt = 0;
  private linkedAt: number;
  private seemsGone = false;
  private refusal: { error: SparError; at: number } | null = null;
  /** A `begin` may be lost with the link, so a table that we are ready for is dialled too. */
  private accepted: { terms: Terms; diallers: Dialler[] } | null = null;

  /** `seated` if this code has worked before, so that the opener may be holding our seat. */
  constructor(
    private readonly context: Context,
    private readonly evening: Evening,
    private readonly secret: Bytes,
    private seated: boolean,
  ) {
    this.linkedAt = context.clock.now;
    const { stage } = evening;
    if (stage.at === "lobby" && stage.ready) this.expect(readTerms(stage.ready));
  }

  async run(): Promise<Arrival> {
    try {
      const arrival = await this.context.until(() => this.round());
      if (arrival.link === undefined) this.joiner?.link.close();
      return arrival;
    } catch (error) {
      const replaced = error instanceof SparError && error.code === "another-tab-has-the-seat";
      if (replaced) this.joiner?.link.close();
      else this.joiner?.leave();
      if (!(error instanceof Malformed)) throw error;
      const cause = { code: error.code, values: error.values };
      throw new SparError("opener-sent-something-unusable", { cause });
    } finally {
      this.call?.close();
      this.accepted?.diallers.forEach((dialler) => dialler.close());
      this.context.player.sayOnline(true);
    }
  }

  private async round(): Promise<Arrival | undefined> {
    const { player, clock } = this.context;
    if (player.leaving) throw new SparError("you-gave-up-your-seat");
    if (this.joiner?.link.down) this.joiner = null;
    if (this.joiner) this.linkedAt = clock.now;
    player.sayOnline(!this.seated || clock.since(this.linkedAt) < CUT_OFF);
    const seemsGone = this.seated && clock.since(this.linkedAt) > PERHAPS_GONE;
    if (seemsGone && !this.seemsGone) player.notice("opener-may-have-gone");
    this.seemsGone = seemsGone;
    return this.joiner ? this.sit(this.joiner) : this.connect();
  }

  private async sit(joiner: Joiner): Promise<Arrival | undefined> {
    const heard = joiner.poll();
    if (heard) return heard.tag === "begin" ? { ...heard, link: joiner.link } : heard;
    const terms = joiner.toAccept(this.accepted?.terms.bytes);
    if (terms) {
      this.expect(terms);
      await this.save();
      joiner.sayReady();
    }
    return undefined;
  }

  private async connect(): Promise<Arrival | undefined> {
    const { context, evening } = this;
    const { clock } = context;
    for (const dialler of this.accepted?.diallers ?? []) {
      const link = dialler.poll();
      if (link) return { tag: "begin", terms: present(this.accepted).terms, link };
    }
    if (this.refusal) {
      if (clock.since(this.refusal.at) < LAST_TRIES) return undefined;
      throw this.refusal.error;
    }
    if (clock.since(this.linkedAt) > HELD_FOR) throw new SparError("lost-the-opener");
    if (clock.now < this.nextCallAt) return undefined;

    const code = present(evening.codes.at(-1));
    const errand = { purpose: "join", target: numberOf(code), code } as const;
    const call = (this.call ??= new Call(context, evening.address, errand));
    const result = call.poll();
    if (result === undefined) return undefined;
    [this.call, this.nextCallAt] = [null, clock.now + PAUSE];
    if (result instanceof Link) await this.linked(result);
    else this.failed(result, call.greeted);
    return undefined;
  }

  private async linked(link: Link): Promise<void> {
    const { context, evening } = this;
    const us = { name: evening.name, key: context.profile.signer.key, nonce: nonceOf(this.secret) };
    this.accepted?.diallers.forEach((dialler) => dialler.close());
    this.joiner = new Joiner(context, evening, us, link);
    if (!this.seated) await this.save();
    this.seated = true;
    context.clock.rouse();
  }

  /** A handshake that fails has spent a guess, so only the player may try again (LOBBY-1). */
  private failed(error: SparError, codeWasTried: boolean): void {
    if (!this.seated) throw error;
    if (error.code === "no-table-answers" && !codeWasTried) return;
    const lost = error.code === "wrong-code-number" ? new SparError("lost-the-opener") : error;
    if (this.accepted === null) throw lost;
    this.refusal = { error: lost, at: this.context.clock.now };
  }

  private expect(terms: Terms): void {
    const { context, evening } = this;
    const errand = {
      purpose: "rejoin",
      target: terms.id,
      linkKey: present(evening.linkKey),
    } as const;
    const others = terms.members.filter(({ key }) => !same(key, context.profile.signer.key));
    const diallers = others.map(({ key }) => new Dialler(context, evening.book, key, errand));
    this.accepted = { terms, diallers };
  }

  private save(): Promise<void> {
    const { world } = this.context;
    this.evening.stage = { at: "lobby", secret: this.secret, ready: this.accepted?.terms.bytes };
    return saveEvening(world.store, this.evening, world.now());
  }
}
