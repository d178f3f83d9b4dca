/** The course of an evening: from a lobby or the door to a table, and from each table to the next. */

import { type Bytes, hex, same } from "../bytes.ts";
import type { Context } from "../context.ts";
import { SparError } from "../errors.ts";
import { Lobby } from "../lobby/lobby.ts";
import { seatOf } from "../lobby/proposal.ts";
import { type Evening, readEvenings, saveEvening, type Stage } from "../store/evening.ts";
import { journalPrefix } from "../store/journal.ts";
import { nonceOf } from "../table/secrets.ts";
import { readTerms, seatWith, type Terms } from "../wire/terms.ts";
import type { Decisions } from "./callers.ts";
import { Knocking } from "./knocking.ts";
import { type Entrance, Sitting } from "./sitting.ts";

/** After these the stage stays as it was saved: another try, or the other tab, takes it up. */
const NOT_OURS_TO_END = ["another-tab-has-the-seat", "connection-broke", "seat-is-lost", "storage"];

export class Course {
  private entrance: Entrance | null = null;
  private readonly decisions: Decisions = new Map();

  constructor(
    private readonly context: Context,
    public evening: Evening,
  ) {}

  /** Takes the evening up at its saved stage, or joins by its code. Ends when we go home. */
  async run(): Promise<void> {
    this.evening.paused = false;
    try {
      if (this.evening.stage.at === "home") await this.join(this.context.world.random(32), false);
      while (this.evening.stage.at !== "home" && !this.evening.paused) await this.takeStage();
    } catch (error) {
      const ends = error instanceof SparError && !NOT_OURS_TO_END.includes(error.code);
      if (ends && this.evening.savedAt > 0) await this.moveTo({ at: "home" });
      throw error;
    }
  }

  private async takeStage(): Promise<void> {
    const { context, evening } = this;
    const { stage } = evening;
    if (stage.at === "lobby") return this.join(stage.secret, true);
    if (stage.at === "table") return this.sit(stage);
    if (stage.at !== "door") return;
    const seat = await new Knocking(context, evening, readTerms(stage.terms), stage.secret).run();
    this.entrance = { resumed: false, toAccept: { returning: evening.accounts.length > 0 } };
    await this.moveTo(seat ? { at: "table", seat } : { at: "home" });
  }

  private async join(secret: Bytes, seated: boolean): Promise<void> {
    const { context, evening } = this;
    const arrival = await new Lobby(context, evening, secret, seated).run();
    const { terms, link } = arrival;
    if (arrival.tag === "playing") evening.linkKey = arrival.linkKey;
    const { key } = context.profile.signer;
    if (seatOf(terms, { name: evening.name, key, nonce: nonceOf(secret) }) < 0) {
      return this.comeLate(terms);
    }
    const ready = evening.stage.at === "lobby" ? evening.stage.ready : undefined;
    const toAccept = ready && same(ready, terms.bytes) ? null : {};
    this.entrance = { link, resumed: false, toAccept };
    await this.moveTo({ at: "table", seat: { terms: terms.bytes, secret } });
  }

  /** The table had begun. We may have a seat in this evening under another code, or have lost one. */
  private async comeLate(terms: Terms): Promise<void> {
    const { world, profile, player } = this.context;
    const { evening } = this;
    const earlier = (await readEvenings(world.store)).find(
      ({ id, linkKey }) =>
        id !== evening.id && linkKey && same(linkKey, evening.linkKey ?? new Uint8Array()),
    );
    if (earlier) {
      await world.store.write({ erase: [`evening/${evening.id}`] });
      const { codes, book, address, name } = evening;
      this.evening = {
        ...earlier,
        codes,
        address,
        name,
        paused: false,
        book: { ...earlier.book, ...book },
      };
      if (earlier.stage.at === "table") return;
    }
    const isMember = seatWith(terms, profile.signer.key) >= 0;
    if (isMember && !this.evening.accounts.some(({ table }) => table === hex(terms.id))) {
      player.post({ type: "error", code: "seat-is-lost" });
    }
    await this.moveTo({ at: "door", terms: terms.bytes, secret: world.random(32) });
  }

  private async sit(stage: Extract<Stage, { at: "table" }>): Promise<void> {
    const { context, evening } = this;
    const { seat, before } = stage;
    const follows = readTerms(seat.terms).parent !== null;
    const entrance = this.entrance ?? { resumed: true, toAccept: follows ? {} : null };
    this.entrance = null;
    const exit = await new Sitting(context, evening, seat, entrance, this.decisions).run();
    context.player.lastHand = null;
    // If this table never began, the one before it is still the last.
    const neverBegan = evening.stage.at === "table" && evening.stage.before !== undefined;
    if (exit.to === "table") {
      this.entrance = exit.entrance;
      delete seat.answer;
      await this.moveTo({ at: "table", seat: exit.seat, before: neverBegan ? before : seat });
    } else if (exit.to === "door") {
      await this.moveTo({ at: "door", terms: seat.terms, secret: null });
    } else if (neverBegan && before && evening.accounts.at(-1)?.final === false) {
      evening.paused = true;
      await this.moveTo({ at: "table", seat: before });
    } else {
      evening.paused = exit.resumable;
      await this.moveTo(exit.resumable ? stage : { at: "home" });
    }
  }

  /** A seat's secret and its journal go in one write, so that neither outlives the other. */
  private moveTo(stage: Stage): Promise<void> {
    const { world } = this.context;
    const { evening } = this;
    evening.stage = stage;
    const erase = stage.at === "table" ? [] : [journalPrefix(evening.id)];
    return saveEvening(world.store, evening, world.now(), { erase });
  }
}
