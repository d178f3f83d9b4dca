/**
 * The node is one loop that looks at its links, acts, and pauses. It pauses until something comes
 * in, or for a quarter of a second, so every wait is a comparison of times and needs no timer.
 */

import type { World } from "./world.ts";

const TICK = 0.25;
/** A longer gap between two looks at the clock means that the page was suspended. */
const LONGEST_GAP = 2;

export class Clock {
  /** How many times the page has said that lost links are worth trying at once. */
  wakings = 0;
  private seconds = 0;
  private lastLook: number;
  private roused = false;
  private resume: (() => void) | null = null;

  constructor(private readonly world: World) {
    this.lastLook = this.wall;
  }

  /** Seconds, with the time that we slept. Links go by this. */
  get wall(): number {
    return this.world.now() / 1000;
  }

  /** Seconds for which we have been running. Our own sleep is not another seat's silence. */
  get now(): number {
    const wall = this.wall;
    this.seconds += Math.max(0, Math.min(wall - this.lastLook, LONGEST_GAP));
    this.lastLook = wall;
    return this.seconds;
  }

  since(moment: number): number {
    return this.now - moment;
  }

  /** There is something to look at. */
  rouse(): void {
    this.roused = true;
    this.resume?.();
  }

  async pause(): Promise<void> {
    if (!this.roused) {
      await new Promise<void>((resolve) => {
        const cancel = this.world.after(1000 * TICK, resolve);
        this.resume = () => (cancel(), resolve());
      });
    }
    [this.roused, this.resume] = [false, null];
  }
}
