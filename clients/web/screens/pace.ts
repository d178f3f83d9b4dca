/** Lets the node's messages through no faster than a person can follow them. */

import type { FromNode } from "../messages.ts";
import type { State } from "./state.ts";

/** Milliseconds for which the table stays as it is before each kind of change. */
const BEFORE_A_CARD = 550;
const AFTER_THE_DEAL = 900;
const FINISHED_TRICK = 1300;
const SWEEP = 350;
const SCORE = 8000;
/** With less time than this for a turn, in seconds, every pause shrinks in proportion. */
const LEISURE = 40;

function kindOf(message: FromNode): string {
  if (message.type === "event") return message.event.event;
  return message.type === "ask" ? message.about.event : message.type;
}

export class Pace {
  private readonly queue: { message: FromNode; came: number }[] = [];
  private movedAt = 0;
  private running = false;
  private wake = () => {};

  constructor(
    private readonly state: State,
    private readonly redraw: () => void,
  ) {}

  add(message: FromNode): void {
    this.queue.push({ message, came: Date.now() });
    if (!this.running) void this.run();
    else if (this.isBehind) this.wake();
  }

  /** End the present pause. */
  hurry(): void {
    this.wake();
  }

  private async run(): Promise<void> {
    this.running = true;
    for (let next; (next = this.queue[0]); this.queue.shift()) {
      await this.pauseBefore(next.message);
      this.state.take(next.message, next.came);
      if (["hand", "play", "trick", "score", "void"].includes(kindOf(next.message)))
        this.movedAt = Date.now();
      this.redraw();
    }
    this.running = false;
  }

  private async pauseBefore(message: FromNode): Promise<void> {
    const { state } = this;
    const kind = kindOf(message);
    if (state.trick.won && ["play", "choose", "score", "hand", "result"].includes(kind)) {
      if (!state.hello?.replay) await this.rest(FINISHED_TRICK);
      state.sweeping = true;
      this.movedAt = Date.now();
      this.redraw();
      await this.rest(SWEEP);
      state.sweep();
    } else if (state.scoring && ["hand", "result"].includes(kind)) {
      if (!state.hello?.replay) await this.rest(SCORE);
    } else if (kind === "trick" || (kind === "play" && !this.isOurs(message))) {
      await this.rest(
        state.tricks.length || state.trick.plays.length ? BEFORE_A_CARD : AFTER_THE_DEAL,
      );
    }
  }

  private isOurs(message: FromNode): boolean {
    return (
      message.type === "event" &&
      message.event.event === "play" &&
      message.event.player === this.state.you
    );
  }

  /** A card of ours is played in answer to the screen, so one in the queue is old news. */
  private get isBehind(): boolean {
    return this.queue.some(({ message }) => this.isOurs(message));
  }

  private async rest(milliseconds: number): Promise<void> {
    const { table } = this.state;
    const seconds = (table?.absence === "vote" ? table.patience : table?.timeout) || LEISURE;
    const left = this.movedAt + milliseconds * Math.min(1, seconds / LEISURE) - Date.now();
    if (left <= 0 || document.hidden || this.isBehind) return;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, left);
    });
  }
}
