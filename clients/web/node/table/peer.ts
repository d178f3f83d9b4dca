/** One link at a table, and what has to be sent on it to keep the other seat up to date. */

import { type Bytes, same } from "../bytes.ts";
import type { Log } from "../log/log.ts";
import type { Link } from "../net/link.ts";
import { bin32, flag, int, optional, tuple, vector } from "../wire/shape.ts";
import type { Signed } from "../wire/signed.ts";

export interface Head {
  readonly step: number;
  readonly prev: Bytes;
  readonly held: readonly (Bytes | null)[];
  readonly linked: readonly boolean[];
  readonly endings: readonly number[];
}

export function readHead(frame: unknown, seats: number): Head {
  const [, step, prev, held, linked, endings] = tuple(frame, 6);
  return {
    step: int(step),
    prev: bin32(prev),
    held: vector(held, seats, (id) => optional(id, bin32)),
    linked: vector(linked, seats, flag),
    endings: vector(endings, seats, (ending) => int(ending, 0, 2)),
  };
}

export class Peer {
  head: Head | null = null;
  toldAddresses = false;
  /** What the other seat is sure to have: it crossed this link when that seat could take it. */
  private delivered = new WeakSet<Signed>();

  constructor(
    readonly seat: number,
    readonly link: Link,
    private readonly log: Log,
  ) {}

  received(signed: Signed): void {
    // A fold or a ballot goes back even to where it came from (OUT-20).
    if (signed.tag === "message") this.delivered.add(signed);
  }

  has(signed: Signed): boolean {
    return this.delivered.has(signed);
  }

  /** `inOrder` if all that leads up to it has been sent, or nobody else could sign for its place. */
  send(signed: Signed, inOrder = false): void {
    this.link.send(signed.frame);
    const reached = this.head !== null && this.head.step >= signed.step;
    if (reached || (inOrder && signed.tag === "message")) this.delivered.add(signed);
  }

  forgetDeliveries(): void {
    this.delivered = new WeakSet();
  }

  /** LINK-13, LINK-14 and OUT-20. */
  takeHead(head: Head): void {
    this.head = head;
    const step = this.log.steps[head.step];
    if (step !== undefined && !same(step.prev, head.prev)) return this.sendWindow();
    this.sendWindow(head.step, (message) => {
      const held = head.held[message.seat];
      return !held || !same(held, message.id);
    });
  }

  /** The folds, then step by step the messages from `first` on and all the ballots. */
  sendWindow(first = 0, wanted: (message: Signed) => boolean = () => true): void {
    const steps = this.log.window.flatMap((step) => [
      ...(step.number >= first ? step.ordered.filter(wanted) : []),
      ...step.ballots,
    ]);
    for (const signed of [...this.log.folds.values(), ...steps]) {
      if (!this.has(signed)) this.send(signed, true);
    }
  }
}
