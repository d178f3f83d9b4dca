/** The motion between two tables, and what each seat wishes of it (specs/evening.md). */

import { type Bytes, hex, same } from "../bytes.ts";
import { howGone } from "../log/outcome.ts";
import type { Peer } from "../table/peer.ts";
import type { Table } from "../table/table.ts";
import { pack } from "../wire/encoding.ts";
import { int, optional, tuple } from "../wire/shape.ts";
import type { Answers } from "./answers.ts";
import { type Change, type Plan, readChange, readSeats, sameChange, samePlan } from "./plan.ts";
import { withTheirRunners } from "./successor.ts";

const MAX_ROUND = 2 ** 32;
const REPEAT_EVERY = 2;

interface Motion {
  readonly round: number;
  readonly mover: number;
  readonly change: Change | null;
  readonly without: readonly number[];
}

export const FIRST_MOTION: Motion = { round: 0, mover: 0, change: null, without: [] };

/** A yes to a plan. With no seats, the player sits its `change` out. */
type Wish = Plan;

function outranks(a: Motion, b: Motion): boolean {
  const rest = ({ change, without }: Motion) => hex(pack([change && change.bytes, without]));
  return (a.round - b.round || a.mover - b.mover || Number(rest(a) > rest(b))) > 0;
}

export class Wishes {
  motion = FIRST_MOTION;
  private readonly latest = new Map<number, Wish>();
  /** The last two plans that each seat wished, whatever it has wished since. */
  private readonly lastPlans = new Map<number, Plan[]>();
  /** The motion under which each seat last said yes. */
  private readonly lastYesUnder = new Map<number, Motion>();
  private sent: Bytes | null = null;
  private sentAt = 0;

  constructor(
    private readonly table: Table,
    private readonly answers: Answers,
  ) {}

  linked({ seat, link }: Peer): void {
    this.latest.delete(seat);
    if (this.sent) link.send(this.sent);
  }

  receive(seat: number, frame: unknown): void {
    const size = this.table.terms.members.length;
    const [, , round, mover, change, without, players] = tuple(frame, 7);
    const motion = {
      round: int(round, 0, MAX_ROUND),
      mover: int(mover, 0, size - 1),
      change: optional(change, readChange),
      without: readSeats(without, size),
    };
    const seats = optional(players, (value) => readSeats(value, size));
    if (this.talkers.includes(seat) && outranks(motion, this.motion)) this.motion = motion;
    if (seats?.length && !outranks(this.motion, motion)) this.lastYesUnder.set(seat, this.motion);
    this.note(seat, seats && { change: motion.change, seats });
  }

  /** Sends our wish for the present motion: null while we are undecided. */
  send(players: readonly number[] | null): void {
    const { seat, mesh, context } = this.table;
    const { round, mover, change, without } = this.motion;
    this.note(seat, players && { change, seats: players });
    const frame = pack(["wish", seat, round, mover, change && change.bytes, without, players]);
    const isNew = this.sent === null || !same(frame, this.sent);
    if (!isNew && context.clock.since(this.sentAt) < REPEAT_EVERY) return;
    [this.sent, this.sentAt] = [frame, context.clock.now];
    mesh.sendAll(frame);
  }

  /** Makes a motion of our own, unless the rounds have run out. */
  move(change: Change | null, without: readonly number[]): boolean {
    const round = Math.min(this.motion.round + 1, MAX_ROUND);
    const motion = { round, mover: this.table.seat, change, without };
    if (outranks(motion, this.motion)) this.motion = motion;
    return this.motion === motion;
  }

  forgetOurs(): void {
    this.latest.delete(this.table.seat);
    this.lastPlans.delete(this.table.seat);
  }

  /** The seats that have not gone, cheated or answered no. */
  get talkers(): number[] {
    const { log, mesh } = this.table;
    const saidNo = (seat: number) => this.answers.of(seat)?.nonce === null;
    return mesh.seats.filter((s) => !howGone(log, s) && log.verdict?.seat !== s && !saidNo(s));
  }

  /** The motion's players, with ourselves among them. */
  get plan(): Plan {
    const { mesh, terms, seat: ours } = this.table;
    // A seat stays in while it is asked afresh, or two such seats would push each other out.
    const cameIn = (s: number) => this.saysYes(s) || this.lastYesUnder.get(s) === this.motion;
    const waitedFor = (seat: number) => !this.motion.without.includes(seat) || cameIn(seat);
    const plays = (seat: number) => mesh.inReach(seat) && !this.sitsOut(seat) && waitedFor(seat);
    const seats = this.talkers.filter((seat) => seat === ours || plays(seat));
    return { change: this.motion.change, seats: withTheirRunners(terms, seats) };
  }

  sitsOut(seat: number): boolean {
    return this.wordOf(seat)?.seats.length === 0;
  }

  saysYes(seat: number): boolean {
    return this.wordOf(seat)?.seats.includes(seat) ?? false;
  }

  allAreFor(plan: Plan): boolean {
    return plan.seats.every((seat) => samePlan(this.wordOf(seat), plan));
  }

  /** A plan that another seat has answered for, and that a change of mind must not split. */
  get crossedPlan(): Plan | undefined {
    const wasFor = (seat: number, plan: Plan) => {
      const answer = this.answers.of(seat);
      return (answer ? [answer] : this.lastPlans.get(seat))?.some((each) => samePlan(each, plan));
    };
    return this.answers.yeses.find(
      (yes) => yes.seats.includes(this.table.seat) && yes.seats.every((seat) => wasFor(seat, yes)),
    );
  }

  /** A seat's yes if it has answered, or else its wish if that is about the motion's `change`. */
  private wordOf(seat: number): Wish | undefined {
    const [answer, wish] = [this.answers.of(seat), this.latest.get(seat)];
    if (answer?.nonce) return answer;
    return wish && sameChange(wish.change, this.motion.change) ? wish : undefined;
  }

  private note(seat: number, wish: Wish | null): void {
    if (wish === null) return void this.latest.delete(seat);
    this.latest.set(seat, wish);
    const plans = this.lastPlans.get(seat) ?? [];
    if (wish.seats.length > 0 && !samePlan(plans.at(-1), wish)) {
      this.lastPlans.set(seat, [...plans.slice(-1), wish]);
    }
  }
}
