import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the lock file names no host; `npm run lock` takes them out", () => {
  assert.doesNotMatch(readFileSync("package-lock.json", "utf8"), /:\/\//);
});
