/** Many equations checked as one weighted sum (CRYPTO-14), in which repeated points merge. */

import { type Random, toInteger } from "../bytes.ts";
import { Point, type Term } from "./group.ts";

export class Equations {
  private readonly coefficients = new Map<Point, bigint>();

  constructor(private readonly random: Random) {}

  /** Adds the claim that Σ k·P is O, under a fresh weight of 128 bits. */
  addZeroSum(terms: readonly Term[]): void {
    const weight = 1n + toInteger(this.random(16));
    for (const [k, point] of terms) {
      this.coefficients.set(point, (this.coefficients.get(point) ?? 0n) + weight * k);
    }
  }

  hold(): boolean {
    return Point.publicSum([...this.coefficients].map(([point, k]) => [k, point])).isZero;
  }
}
