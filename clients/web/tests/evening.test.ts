/** The talk between tables with peers that no honest Python node would be, on a mock clock. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { before, test } from "node:test";

import type { Answer, Ask, FromNode } from "../messages.ts";
import { at, range } from "../node/bytes.ts";
import { Clock } from "../node/clock.ts";
import { Context } from "../node/context.ts";
import { loadGroup } from "../node/crypto/group.ts";
import { Signer } from "../node/crypto/signing.ts";
import { Gossip } from "../node/evening/gossip.ts";
import { makeChange, readChange } from "../node/evening/plan.ts";
import type { Link } from "../node/net/link.ts";
import { Player } from "../node/player.ts";
import { newEvening } from "../node/store/evening.ts";
import { Journal } from "../node/store/journal.ts";
import { MemoryStore } from "../node/store/memory.ts";
import type { Profile } from "../node/store/profile.ts";
import { Table } from "../node/table/table.ts";
import type { Value } from "../node/wire/encoding.ts";
import { signFrame } from "../node/wire/signed.ts";
import type { World } from "../node/world.ts";
import { match } from "./support/matches.ts";

before(loadGroup);

/** Seat 0 of three, at the end of one of the vectors' matches, with a link to both others. */
function betweenTables(name = "pot") {
  const { log, signers, secrets } = match(name);
  const { terms } = log;
  let seconds = 0;
  const world = { now: () => 1000 * seconds, random: randomBytes } as unknown as World;
  const [clock, posted] = [new Clock(world), [] as FromNode[]];
  const player = new Player((message) => posted.push(message));
  const profile = { signer: at(signers, 0), hasNewKey: () => false } as unknown as Profile;
  const evening = newEvening(randomBytes(8), "", "", "");
  const journal = new Journal(new MemoryStore(), "");
  const setup = { terms, secret: at(secrets, 0), linkKey: terms.id, book: {}, journal };
  const table: Table = new Table(new Context(world, clock, player, profile), setup, () => gossip);
  const gossip: Gossip = new Gossip(table, evening, new Map());
  const said = [...log.folds.values(), ...log.steps.flatMap((step) => step.ordered)];
  for (const signed of said) table.log.take(signed, "already verified");
  for (const { key } of terms.members.slice(1)) {
    table.mesh.adopt({ key, send() {} } as unknown as Link);
  }
  for (const peer of table.mesh.peers.values()) {
    peer.takeHead({ step: 0, prev: terms.id, held: [], linked: [], endings: [] });
  }

  const hear = (seat: number, frame: Value[]) =>
    gossip.received(table.mesh.peers.get(seat)!, frame[0] as string, frame);
  const question = (event?: string) => {
    gossip.talk.round();
    const asked = posted.filter((message): message is Ask => message.type === "ask");
    return asked.filter(({ about }) => !event || about.event === event).at(-1)!;
  };
  return {
    ...{ terms, table, gossip, evening, player, hear, question },
    wait: (time: number) => range(time).forEach(() => (seconds++, clock.now)),
    say(answer: Answer) {
      player.answered(question().id, answer);
      return gossip.talk.round();
    },
    answer(seat: number, seats: number[] | null, callers: Value[] = []) {
      const header = { step: log.open.number, seat, prev: log.open.prev };
      const fields = [seats && randomBytes(32), null, seats ?? [], callers];
      hear(seat, signFrame(at(signers, seat), terms, "onward", header, fields) as Value[]);
    },
  };
}

test("a yes is for one stake, and even a motion of round 0 has a proposer", () => {
  const { terms, hear, say, question, gossip } = betweenTables();
  say(true);
  const dearer = makeChange({ ...terms, stake: 1000 }).bytes;
  for (const seat of [1, 2]) hear(seat, ["wish", seat, 0, 1, dearer, [], [0, 1, 2]]);
  assert.equal(gossip.talk.round(), undefined);
  const { about } = question();
  assert.ok(about.event === "again");
  assert.deepEqual([about.proposer, about.conditions?.stake], [at(terms.members, 1).name, 1000]);
  assert.deepEqual(say(true), { change: readChange(dearer), seats: [0, 1, 2] });
});

test("a change of mind that crosses an answer splits nobody, but is no consent", () => {
  const { hear, say, answer, gossip } = betweenTables();
  hear(2, ["wish", 2, 0, 0, null, [], [0, 1, 2]]);
  say(true);
  hear(2, ["wish", 2, 0, 0, null, [], [1, 2]]);
  assert.equal(say("sit-out"), undefined);
  answer(1, [0, 1, 2]);
  const plan = gossip.talk.round();
  assert.ok(plan !== undefined && plan !== "home");
  assert.deepEqual([plan.seats, gossip.talk.isStillFor(plan)], [[0, 1, 2], false]);
});

test("a seat that was not waited for stays in once it has said yes", () => {
  const { hear, gossip } = betweenTables();
  hear(1, ["wish", 1, 1, 1, null, [0, 2], [1]]);
  hear(2, ["wish", 2, 1, 1, null, [0, 2], [1, 2]]);
  hear(2, ["wish", 2, 1, 1, null, [0, 2], null]);
  assert.deepEqual(gossip.wishes.plan.seats, [0, 1, 2]);
  hear(1, ["wish", 1, 2, 1, null, [0, 2], [1]]);
  assert.deepEqual(gossip.wishes.plan.seats, [0, 1]);
});

test("one seat's word leaves us out only after a minute, while another still talks", () => {
  const { answer, wait, gossip } = betweenTables();
  gossip.talk.round();
  answer(1, [1]);
  answer(1, null);
  wait(59);
  assert.deepEqual([gossip.answers.goneOn, gossip.talk.believesOneSeat], [[1], false]);
  wait(1);
  assert.ok(gossip.talk.believesOneSeat);
});

test("a caller whom others have named for a table without us is not ours to name", () => {
  const { hear, answer, gossip, player, question } = betweenTables();
  const caller = ["Abena", new Signer(randomBytes(32)).key, randomBytes(32)];
  hear(1, ["caller", 1, ...caller, []]);
  gossip.callers.ask();
  player.answered(question("latecomer").id, true);
  gossip.callers.ask();
  answer(1, [0, 1], [caller]);
  assert.equal(gossip.callers.admitted.length, 1);
  answer(2, [2], [caller]);
  assert.equal(gossip.callers.admitted.length, 0);
});

test("a full evening still holds a caller who only watches", () => {
  const { hear, gossip, evening } = betweenTables();
  const { key } = new Signer(randomBytes(32));
  evening.seats = 3;
  hear(1, ["caller", 1, "Abena", key, randomBytes(32), []]);
  assert.ok(!gossip.callers.holds(key));
  hear(1, ["caller", 1, "Abena", key, null, []]);
  assert.ok(gossip.callers.holds(key));
});

test("of two callers for the last seat, the lower key is held, whichever comes first", () => {
  const keys = [1, 2].map((byte) => new Signer(new Uint8Array(32).fill(byte)).key);
  const lowestFirst = keys.sort(Buffer.compare);
  for (const arriving of [lowestFirst, [...lowestFirst].reverse()]) {
    const { hear, gossip, evening } = betweenTables();
    evening.seats = 4;
    arriving.forEach((key, n) => hear(1, ["caller", 1, `Late ${n}`, key, randomBytes(32), []]));
    assert.deepEqual(
      lowestFirst.map((key) => gossip.callers.holds(key)),
      [true, false],
    );
  }
});

test("a flood of motions is cut short, and a seat that said no makes none", () => {
  const { terms, hear, question, answer } = betweenTables();
  const propose = (seat: number, stake: number) =>
    hear(seat, ["wish", seat, stake, seat, makeChange({ ...terms, stake }).bytes, [], null]);
  range(100).forEach((i) => propose(1, i + 1));
  answer(2, null);
  propose(2, 500);
  const { about } = question();
  assert.ok(about.event === "again");
  assert.equal(about.conditions?.stake, 30);
});

test("a seat that has gone brings no caller, and a declined one is not held again", () => {
  const { table, hear, gossip } = betweenTables("fold");
  const [gone] = [...table.log.folds.keys()] as [number];
  assert.notEqual(gone, 0);
  const [key, nonce] = [new Signer(randomBytes(32)).key, randomBytes(32)];
  const knock = (seat: number) => hear(seat, ["caller", seat, "Late", key, nonce, []]);
  knock(gone);
  assert.equal(gossip.callers.holds(key), false);
  knock(3 - gone);
  assert.equal(gossip.callers.holds(key), true);
  hear(3 - gone, ["decline", 3 - gone, key, nonce]);
  knock(3 - gone);
  assert.equal(gossip.callers.holds(key), false);
});
