/** The frames of a table's links that are about the evening, and not about its log. */

import { hex, unhex } from "../bytes.ts";
import { howGone } from "../log/outcome.ts";
import type { Evening } from "../store/evening.ts";
import type { MeshListener } from "../table/mesh.ts";
import type { Peer } from "../table/peer.ts";
import type { Table } from "../table/table.ts";
import { pack, type Value } from "../wire/encoding.ts";
import { bin, int, list, must, tuple } from "../wire/shape.ts";
import { Allowance } from "./allowance.ts";
import { Answers } from "./answers.ts";
import { Callers, type Decisions } from "./callers.ts";
import { Talk } from "./talk.ts";
import { Wishes } from "./wishes.ts";

const MAX_GUESSES = 10;

export class Gossip implements MeshListener {
  readonly answers: Answers;
  readonly talk: Talk;
  readonly callers: Callers;
  readonly wishes: Wishes;
  /** For each link, by the seat that its frames name. */
  private readonly allowances = new WeakMap<Peer, Allowance[]>();

  constructor(
    private readonly table: Table,
    private readonly evening: Evening,
    decisions: Decisions,
  ) {
    this.answers = new Answers(table);
    this.wishes = new Wishes(table, this.answers);
    this.callers = new Callers(table, evening, decisions, this.wishes, this.answers);
    this.talk = new Talk(table, this.answers, this.wishes, this.callers);
  }

  linked(peer: Peer): void {
    if (this.evening.guessed.length > 0) peer.link.send(this.guessedFrame);
    const { mesh, context } = this.table;
    this.allowances.set(
      peer,
      mesh.seats.map(() => new Allowance(context.clock, 30, 10)),
    );
    this.wishes.linked(peer);
    this.answers.linked(peer);
  }

  received(peer: Peer, tag: string, frame: Value): void {
    if (tag === "onward") return this.answers.receive(peer, frame);
    if (tag === "guessed") return this.addGuesses(frame);
    must(tag === "wish" || tag === "caller" || tag === "decline", "unknown-frame");

    const { log, mesh, seat: ours } = this.table;
    const seat = int(list(frame, Infinity, (item) => item)[1], 0, mesh.seats.length - 1);
    if (seat !== peer.seat && (seat === ours || mesh.peers.has(seat))) return;
    const cheat = log.verdict?.seat;
    if (howGone(log, seat) || seat === cheat || peer.seat === cheat) return;
    if (!this.allowances.get(peer)?.[seat]?.take()) return;
    if (tag === "wish") this.wishes.receive(seat, frame);
    else if (tag === "caller") this.callers.receiveCaller(frame);
    else this.callers.receiveDecline(seat, frame);
    if (seat === peer.seat) mesh.relay(seat, pack(frame));
  }

  /** A guest keeps no door, but carries the count between those who do (EVE-2). */
  private addGuesses(frame: Value): void {
    const { guessed } = this.evening;
    const heard = list(tuple(frame, 2)[1], MAX_GUESSES, (guess) => hex(bin(guess, 8)));
    const fresh = [...new Set(heard)].filter((guess) => !guessed.includes(guess));
    if (fresh.length === 0 || guessed.length >= MAX_GUESSES) return;
    guessed.push(...fresh.slice(0, MAX_GUESSES - guessed.length));
    this.table.mesh.sendAll(this.guessedFrame);
  }

  private get guessedFrame() {
    return pack(["guessed", this.evening.guessed.map(unhex)]);
  }
}
