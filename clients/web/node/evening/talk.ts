/** Our player's part in the talk between two tables, until all agree on a plan (EVE-5). */

import type { Answer, Gathering, NextTable, PlayAgain } from "../../messages.ts";
import { at } from "../bytes.ts";
import { unlessMalformed } from "../errors.ts";
import { outcomeOf } from "../log/outcome.ts";
import { maxSeats } from "../rules/game.ts";
import { nameOf, namesOf } from "../table/events.ts";
import type { Table } from "../table/table.ts";
import { DECIDING } from "../table/vigil.ts";
import { Allowance } from "./allowance.ts";
import type { Answers } from "./answers.ts";
import type { Callers } from "./callers.ts";
import { changeFromJson, conditionsOf, makeChange, type Plan } from "./plan.ts";
import { sameChange, samePlan } from "./plan.ts";
import { sameAgain } from "./successor.ts";
import { FIRST_MOTION, type Wishes } from "./wishes.ts";

/** How long one seat's word that it has gone on is doubted while others still talk, in seconds. */
const DOUBT = 60;

function readNextTable(answer: Answer): NextTable | undefined {
  if (typeof answer === "boolean") return answer;
  if (typeof answer === "object") return answer !== null && "rules" in answer ? answer : undefined;
  return answer === "sit-out" || answer === "start" || answer === "same" ? answer : undefined;
}

export class Talk {
  /** The question that our player last said yes to. */
  agreedTo: PlayAgain | undefined;
  /** What our player last said: a plan, or with no seats that they sit its `change` out. */
  private said: Plan | null = null;
  /** When the talk began, or our wish was last a yes. */
  private hopedAt: number | null = null;
  private readonly questions: Allowance;
  private lastQuestion = "";

  constructor(
    private readonly table: Table,
    private readonly answers: Answers,
    private readonly wishes: Wishes,
    private readonly callers: Callers,
  ) {
    this.questions = new Allowance(table.context.clock, 20, 1 / 2);
  }

  /** The result has changed, so our player's word no longer stands. */
  startAfresh(): void {
    this.said = null;
    this.wishes.forgetOurs();
  }

  /** Whether our player's last word is a yes to this very plan. */
  isStillFor(plan: Plan): boolean {
    return samePlan(this.said, plan);
  }

  /** The other seats that could still come to another table. */
  get company(): number[] {
    const { mesh, terms, seat: ours } = this.table;
    const stays = (seat: number) => mesh.outOfReachFor(seat) < terms.timeout;
    return this.wishes.talkers.filter((seat) => seat !== ours && stays(seat));
  }

  /** Whether one seat's having gone on is enough to leave us out (specs/lobby.md). */
  get believesOneSeat(): boolean {
    const { answers, wishes } = this;
    const { log, mesh, terms, seat: ours, context } = this.table;
    const knocks = answers.yeses.some(({ seat }) =>
      this.callers.holds(at(terms.members, seat).key),
    );
    if (!log.ended || answers.ours || wishes.saysYes(ours) || knocks) return false;
    const talking = wishes.talkers.some((s) => s !== ours && mesh.inReach(s) && !answers.of(s));
    return !talking || (this.hopedAt !== null && context.clock.since(this.hopedAt) >= DOUBT);
  }

  /** One round. Gives the plan to answer yes for, or "home" if our player says no. */
  round(): Plan | "home" | undefined {
    const { wishes, callers } = this;
    const { seat, log, context } = this.table;
    // Whoever ended the table to let someone in has already said that they will play on.
    if (this.said === null && this.endedToLetIn) this.said = wishes.plan;
    if (this.ask() === "home") return "home";

    const { plan } = wishes;
    const yes = callers.undecided.length === 0 && samePlan(this.said, plan);
    if (yes || this.hopedAt === null) this.hopedAt = context.clock.now;
    wishes.send(this.sitsOut ? [] : yes ? plan.seats : null);

    const fits = plan.seats.length <= maxSeats((plan.change ?? log.terms).game);
    if (!yes || !this.isEnough(plan) || !fits || !wishes.allAreFor(plan)) return wishes.crossedPlan;
    // Callers cannot join a match in which we have points, so it starts afresh.
    const { decided, totals } = outcomeOf(log);
    const alone = plan.seats.length === 1 && !log.terms.stake && !decided && at(totals, seat) > 0;
    return alone ? { ...plan, change: plan.change ?? makeChange(log.terms) } : plan;
  }

  get sitsOut(): boolean {
    return this.said?.seats.length === 0 && sameChange(this.said.change, this.wishes.motion.change);
  }

  private isEnough({ seats }: Plan): boolean {
    return seats.length + this.callers.admitted.length >= 2;
  }

  private get endedToLetIn(): boolean {
    const { log, mesh } = this.table;
    const { motion, plan } = this.wishes;
    const unchanged = motion === FIRST_MOTION && plan.seats.length === mesh.seats.length;
    return unchanged && this.callers.admitted.length > 0 && outcomeOf(log).status === "continued";
  }

  /** The other seats that have said neither yes nor that they sit out. */
  private get silent(): number[] {
    const { wishes } = this;
    const hasSpoken = (seat: number) => wishes.saysYes(seat) || wishes.sitsOut(seat);
    return wishes.talkers.filter((seat) => seat !== this.table.seat && !hasSpoken(seat));
  }

  private ask(): "home" | undefined {
    const { wishes } = this;
    const { player, clock } = this.table.context;
    const { plan } = wishes;
    const needsAnAnswer = this.isEnough(plan) && !this.sitsOut && !samePlan(this.said, plan);
    const again = this.question(plan);
    if (needsAnAnswer && JSON.stringify(again) !== this.lastQuestion) {
      if (!this.questions.take()) return undefined;
      this.lastQuestion = JSON.stringify(again);
    }
    const reply = player.ask(needsAnAnswer ? again : this.gathering(), readNextTable);
    if (reply === undefined) return undefined;
    if (reply === false) return "home";
    clock.rouse();
    if (reply === "sit-out") {
      this.said = { change: plan.change, seats: [] };
    } else if (reply === true || this.propose(reply)) {
      [this.said, this.agreedTo] = [wishes.plan, this.question(wishes.plan)];
    }
    return undefined;
  }

  private propose(reply: Exclude<NextTable, boolean | "sit-out">): boolean {
    const { wishes } = this;
    if (reply === "start") return wishes.move(wishes.motion.change, this.silent);
    if (reply === "same") return wishes.move(null, []);
    const change = unlessMalformed(() => changeFromJson(reply));
    if (change) return wishes.move(change, []);
    this.table.context.player.notice("cannot-propose-that", { cause: { code: "bad-input" } });
    return false;
  }

  private question({ change, seats }: Plan): PlayAgain {
    const { terms, log } = this.table;
    const { motion } = this.wishes;
    return {
      event: "again",
      players: [...namesOf(terms, seats), ...this.callers.admitted.map(({ name }) => name)],
      rematch: change !== null || outcomeOf(log).decided,
      seconds: DECIDING,
      conditions: conditionsOf(change ?? sameAgain(log)),
      instead_of: change && conditionsOf(sameAgain(log)),
      proposer: motion === FIRST_MOTION ? null : nameOf(terms, motion.mover),
      without: namesOf(
        terms,
        this.silent.filter((seat) => motion.without.includes(seat)),
      ),
    };
  }

  private gathering(): Gathering {
    const { wishes } = this;
    const { terms, log } = this.table;
    const those = (test: (seat: number) => boolean) => namesOf(terms, wishes.talkers.filter(test));
    return {
      event: "gathering",
      conditions: conditionsOf(wishes.motion.change ?? sameAgain(log)),
      playing: those((seat) => wishes.saysYes(seat)),
      sitting_out: those((seat) => wishes.sitsOut(seat)),
      deciding: namesOf(terms, this.silent),
    };
  }
}
