/** The talk between two tables, until all agree on a plan (specs/evening.md, Between tables). */

import type { Answer, NextTable, PlayAgain } from "../../messages.ts";
import { type Bytes, hex, present, same } from "../bytes.ts";
import { unlessMalformed } from "../errors.ts";
import { howGone, outcomeOf } from "../log/outcome.ts";
import { maxSeats } from "../rules/game.ts";
import { nameOf, namesOf } from "../table/events.ts";
import type { Peer } from "../table/peer.ts";
import type { Table } from "../table/table.ts";
import { DECIDING } from "../table/vigil.ts";
import { pack } from "../wire/encoding.ts";
import { int, optional, tuple } from "../wire/shape.ts";
import type { Answers } from "./answers.ts";
import type { Callers } from "./callers.ts";
import { type Change, changeFromJson, conditionsOf, makeChange, type Plan } from "./plan.ts";
import { readChange, readSeats, sameChange, samePlan } from "./plan.ts";
import { sameAgain, withTheirRunners } from "./successor.ts";

const MAX_ROUND = 2 ** 32;
const REPEAT_EVERY = 2;

interface Motion {
  readonly round: number;
  readonly mover: number;
  readonly change: Change | null;
  readonly without: readonly number[];
}

/** What a player has said about one `change`. No seats means that they sit it out. */
type Wish = Plan;

function outranks(a: Motion, b: Motion): boolean {
  const rest = ({ change, without }: Motion) => hex(pack([change && change.bytes, without]));
  return (a.round - b.round || a.mover - b.mover || Number(rest(a) > rest(b))) > 0;
}

function readNextTable(answer: Answer): NextTable | undefined {
  if (typeof answer === "boolean") return answer;
  if (typeof answer === "object") return answer !== null && "rules" in answer ? answer : undefined;
  return answer === "sit-out" || answer === "start" || answer === "same" ? answer : undefined;
}

export class Talk {
  /** The question that our player last said yes to. */
  agreedTo: PlayAgain | undefined;
  private motion: Motion = { round: 0, mover: 0, change: null, without: [] };
  /** Ours is what our player said, which a caller or a change of players can put in doubt. */
  private readonly wishes = new Map<number, Wish>();
  /** The last yes that each seat wished, whatever it has wished since. */
  private readonly lastPlans = new Map<number, Plan>();
  private sent: Bytes | null = null;
  private sentAt = 0;

  constructor(
    private readonly table: Table,
    private readonly answers: Answers,
  ) {}

  linked({ seat, link }: Peer): void {
    this.wishes.delete(seat);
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
    if (outranks(motion, this.motion)) this.motion = motion;
    if (seats === null) this.wishes.delete(seat);
    else this.wishes.set(seat, { change: motion.change, seats });
    if (seats?.length) this.lastPlans.set(seat, { change: motion.change, seats });
  }

  /** The result has changed, so our player's word no longer stands. */
  startAfresh(): void {
    this.wishes.delete(this.table.seat);
    this.lastPlans.delete(this.table.seat);
  }

  get hasSaidYes(): boolean {
    return this.lastPlans.has(this.table.seat);
  }

  sitsOut(seat: number): boolean {
    return this.wishOf(seat)?.seats.length === 0;
  }

  /** The other seats that could still come to another table. */
  get company(): number[] {
    const { mesh, terms, seat: ours } = this.table;
    const stays = (seat: number) => mesh.outOfReachFor(seat) < terms.timeout;
    return this.talkers.filter((seat) => seat !== ours && stays(seat));
  }

  /** One round. Gives the plan to answer yes for, or "home" if our player says no. */
  round(callers: Callers): Plan | "home" | undefined {
    const { seat, log } = this.table;
    const plan = { change: this.motion.change, seats: this.players };
    const enough = plan.seats.length + callers.admitted.length >= 2;
    // Whoever ended the table to let someone in has already said that they will play on.
    if (!this.hasSaidYes && !this.wishes.has(seat) && this.endedToLetIn(plan, callers)) {
      this.wishes.set(seat, plan);
    }
    const decided = this.sitsOut(seat) || samePlan(this.wishOf(seat), plan);
    const settled = callers.undecided.length === 0;
    if (this.ask(plan, callers, enough && !decided) === "home") return "home";
    this.sendWish(plan, settled);

    const crossed = this.lastPlans.get(seat);
    const answered = (each: Plan) => this.answers.yeses.some((yes) => samePlan(yes, each));
    const last = (each: number) => this.answerOf(each) ?? this.lastPlans.get(each);
    if (crossed && answered(crossed) && crossed.seats.every((s) => samePlan(last(s), crossed))) {
      return crossed;
    }
    const fits = plan.seats.length <= maxSeats((plan.change ?? log.terms).game);
    const agree = (each: number) => samePlan(this.answerOf(each) ?? this.wishOf(each), plan);
    if (!settled || !enough || !fits || !plan.seats.every(agree)) return undefined;
    const aloneInAMatch = plan.seats.length === 1 && !log.terms.stake && !outcomeOf(log).decided;
    return aloneInAMatch ? { ...plan, change: plan.change ?? makeChange(log.terms) } : plan;
  }

  private endedToLetIn({ change, seats }: Plan, callers: Callers): boolean {
    const { log, mesh } = this.table;
    const unchanged = change === null && seats.length === mesh.seats.length;
    return unchanged && callers.admitted.length > 0 && outcomeOf(log).status === "continued";
  }

  private get talkers(): number[] {
    const { log, mesh } = this.table;
    const saidNo = (seat: number) => this.answers.of(seat)?.nonce === null;
    return mesh.seats.filter((s) => !howGone(log, s) && log.verdict?.seat !== s && !saidNo(s));
  }

  /** The motion's players, with ourselves among them. */
  private get players(): number[] {
    const { mesh, terms, seat: ours } = this.table;
    const waitedFor = (seat: number) => !this.motion.without.includes(seat) || this.saysYes(seat);
    const plays = (seat: number) => mesh.inReach(seat) && !this.sitsOut(seat) && waitedFor(seat);
    return withTheirRunners(
      terms,
      this.talkers.filter((seat) => seat === ours || plays(seat)),
    );
  }

  private wishOf(seat: number): Wish | undefined {
    const wish = this.wishes.get(seat);
    return wish && sameChange(wish.change, this.motion.change) ? wish : undefined;
  }

  private answerOf(seat: number): Plan | undefined {
    return this.answers.yeses.find((yes) => yes.seat === seat);
  }

  private saysYes(seat: number): boolean {
    return (this.answerOf(seat) ?? this.wishOf(seat))?.seats.includes(seat) ?? false;
  }

  private ask(plan: Plan, callers: Callers, needsAnAnswer: boolean): "home" | undefined {
    const { terms, log, seat, context } = this.table;
    const { round, mover, change, without } = this.motion;
    const conditions = conditionsOf(change ?? sameAgain(log));
    const those = (test: (seat: number) => boolean) => namesOf(terms, this.talkers.filter(test));
    const silent = (each: number) => !this.saysYes(each) && !this.sitsOut(each);
    const again: PlayAgain = {
      event: "again",
      players: [...namesOf(terms, plan.seats), ...callers.admitted.map(({ name }) => name)],
      rematch: change !== null || outcomeOf(log).decided,
      seconds: DECIDING,
      conditions,
      instead_of: change && conditionsOf(sameAgain(log)),
      proposer: round > 0 ? nameOf(terms, mover) : null,
      without: those((each) => each !== seat && without.includes(each) && silent(each)),
    };
    const gathering = {
      event: "gathering",
      conditions,
      playing: those((each) => this.saysYes(each)),
      sitting_out: those((each) => this.sitsOut(each)),
      deciding: those(silent),
    } as const;

    const said = context.player.ask(needsAnAnswer ? again : gathering, readNextTable);
    if (said === undefined) return undefined;
    if (said === false) return "home";
    context.clock.rouse();
    if (said === "sit-out") {
      this.wishes.set(seat, { change, seats: [] });
    } else if (
      said === true ||
      this.move(
        said,
        this.talkers.filter((s) => s !== seat && silent(s)),
      )
    ) {
      this.wishes.set(seat, { change: this.motion.change, seats: this.players });
      this.agreedTo = again;
    }
    return undefined;
  }

  /** Makes the motion that our player proposes, if it can be made. */
  private move(said: Exclude<NextTable, boolean | "sit-out">, silent: readonly number[]): boolean {
    const { seat, context } = this.table;
    const change = typeof said === "object" ? unlessMalformed(() => changeFromJson(said)) : null;
    if (typeof said === "object" && change === null) {
      context.player.notice("cannot-propose-that", { cause: { code: "bad-input" } });
      return false;
    }
    const round = Math.min(this.motion.round + 1, MAX_ROUND);
    const start = said === "start" && { change: this.motion.change, without: silent };
    const motion = { round, mover: seat, change, without: [], ...start };
    if (outranks(motion, this.motion)) this.motion = motion;
    return this.motion === motion;
  }

  private sendWish(plan: Plan, settled: boolean): void {
    const { seat, mesh } = this.table;
    const { clock } = this.table.context;
    const { round, mover, change, without } = this.motion;
    const wish = this.wishOf(seat);
    const yes = settled && samePlan(wish, plan);
    if (yes) this.lastPlans.set(seat, plan);
    const players = yes || this.sitsOut(seat) ? present(wish).seats : null;
    const frame = pack(["wish", seat, round, mover, change && change.bytes, without, players]);
    // It is repeated for a seat whose link to our relay came up after it went by.
    if (this.sent && same(frame, this.sent) && clock.since(this.sentAt) < REPEAT_EVERY) return;
    [this.sent, this.sentAt] = [frame, clock.now];
    mesh.sendAll(frame);
  }
}
