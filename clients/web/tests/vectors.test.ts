import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";

import { at, hex, unhex } from "../node/bytes.ts";
import { answerOffline } from "../node/conformance/offline.ts";
import { loadGroup } from "../node/crypto/group.ts";
import { Signer } from "../node/crypto/signing.ts";
import { readRecord, writeRecord } from "../node/log/record.ts";
import { Secrets } from "../node/table/secrets.ts";
import { pack } from "../node/wire/encoding.ts";
import { signFrame } from "../node/wire/signed.ts";

interface Vector {
  id: string;
  op: string;
  input: Record<string, string>;
  expect: object;
  trace: { secrets: string[]; private_keys: string[] };
}

function vectors(file: string): Vector[] {
  return JSON.parse(readFileSync(`../../specs/vectors/${file}.json`, "utf8"));
}

before(loadGroup);

const FILES = "rules rules-2 deal encoding cryptography proofs spake2 terms-2 records-2";
for (const file of FILES.split(" ")) {
  test(`the vectors of ${file}`, () => {
    const failed = vectors(file).flatMap(({ id, op, input, expect }) => {
      const answer = answerOffline({ op, ...input }, randomBytes) as Record<string, unknown>;
      const got = Object.fromEntries(Object.keys(expect).map((key) => [key, answer[key]]));
      return JSON.stringify(got) === JSON.stringify(expect) ? [] : [{ id, got, expect }];
    });
    assert.deepEqual(failed, []);
  });
}

for (const { id, input, trace } of vectors("records-2").filter((each) => each.trace?.secrets)) {
  test(`given the seats' secrets, we sign ${id} to the byte`, () => {
    const theirs = readRecord(unhex(input.record!), randomBytes);
    const { terms } = theirs;
    for (const step of theirs.steps) {
      for (const message of step.ordered) {
        const { seat, kind } = message;
        const secrets = new Secrets(terms, seat, unhex(at(trace.secrets, seat)));
        const [slot, , call] = message.payload as [number, unknown, number];
        const card = kind === "play" ? secrets.cardIn(step.position.hand!, slot) : null;
        const fields = [kind, secrets.payload(step, { card, call })];
        const signer = new Signer(unhex(at(trace.private_keys, seat)));
        const frame = pack(signFrame(signer, terms, "message", message, fields));
        assert.equal(hex(frame), hex(message.frame), `${kind} at step ${message.step}`);
      }
    }
    assert.equal(hex(writeRecord(theirs)), input.record);
  });
}
