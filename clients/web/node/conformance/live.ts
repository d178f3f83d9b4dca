/** Plays a `join` request of `spar conform` with a whole guest's node (specs/conformance.md). */

import type { Answer, FromNode, Question, Result } from "../../messages.ts";
import { worldWith } from "../browser/platform.ts";
import { Guest } from "../guest.ts";
import { MemoryStore } from "../store/memory.ts";
import { text } from "../wire/shape.ts";
import type { Request } from "./offline.ts";

export function answerJoin(request: Request): Promise<object> {
  const joining = { address: text(request.at), code: text(request.code), name: text(request.name) };
  let asked = false;
  let players: readonly string[] = [];
  let result: Result | null = null;

  /** Undefined leaves the question open, and "leave" leaves the table. */
  const decide = (about: Question): Answer | "leave" | undefined => {
    switch (about.event) {
      case "join":
        return asked ? "leave" : ((asked = true), joining);
      case "terms":
        players = about.players;
        return true;
      case "choose":
        return request.folds ? "leave" : about.view.legal[0];
      case "silence":
        return request.impatient ? "leave" : request.votes === true;
      case "again":
        if (request.same && !about.instead_of) return true;
        return request.again === true || (request.stays === true && undefined);
      case "gathering":
        return (request.again === true || request.stays === true) && undefined;
      case "latecomer":
        return request.stays === true && !(request.declines as string[]).includes(about.player);
      default:
        return false;
    }
  };

  return new Promise((resolve, reject) => {
    const hear = (message: FromNode) => {
      if (message.type === "ask") {
        const answer = decide(message.about);
        if (answer === "leave") guest.receive({ type: "leave" });
        else if (answer !== undefined) guest.receive({ type: "answer", id: message.id, answer });
      } else if (message.type === "event" && message.event.event === "result") {
        result = message.event;
        const isOver = result.status === "stalled" || Object.hasOwn(result.out, joining.name);
        if (isOver && !request.again) guest.receive({ type: "leave" });
      } else if (message.type === "error") {
        console.error(JSON.stringify(message));
      } else if (message.type === "ended") {
        resolve(result ? outcomeOf(result, players) : { status: "unseated" });
      }
    };
    const guest = new Guest(worldWith(new MemoryStore()), hear, reject);
    if (request.calls) guest.receive({ type: "last-hand" });
    guest.receive({ type: "start", address: "", code: "" });
  });
}

function outcomeOf(result: Result, players: readonly string[]): object {
  const { status, hands, winner, cheat, unsettled } = result;
  const out = new Map(Object.entries(result.out));
  return {
    status,
    hands,
    totals: players.map((name) => result.totals[name]),
    winner: winner === null ? null : players.indexOf(winner),
    ...(cheat && { fault: cheat.fault, seat: players.indexOf(cheat.player), step: cheat.step }),
    out: players.map((name) => out.get(name) ?? null),
    left: result.left.map((name) => players.indexOf(name)),
    void: result.void,
    unsettled,
  };
}
