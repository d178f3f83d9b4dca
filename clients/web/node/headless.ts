/**
 * The guest's node under Node.js, for tests and the benchmark: the messages of ../messages.ts, one
 * to a line, on standard input and output. Each line also has `cpu`, the seconds used so far.
 * Its store is in memory. A line {"type": "reload"} does what reloading a page does.
 */

import { createInterface } from "node:readline";

import type { FromNode, ToNode } from "../messages.ts";
import { worldWith } from "./browser/platform.ts";
import { Guest } from "./guest.ts";
import { MemoryStore } from "./store/memory.ts";

const rows = new Map<string, unknown>();

function load(): Guest {
  const post = (message: FromNode) => {
    const { user, system } = process.cpuUsage();
    if (loaded === guest) console.log(JSON.stringify({ ...message, cpu: (user + system) / 1e6 }));
  };
  const loaded: Guest = new Guest(worldWith(new MemoryStore(rows)), post, console.error);
  return loaded;
}

let guest = load();
const lines = createInterface({ input: process.stdin });
lines.on("close", () => process.stdout.write("", () => process.exit()));
lines.on("line", (line) => {
  const message = JSON.parse(line) as ToNode | { type: "reload" };
  if (message.type === "reload") guest = load();
  else guest.receive(message);
});
