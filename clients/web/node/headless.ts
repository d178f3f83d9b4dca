/**
 * The guest's node under Node.js, for `spar bench`: the messages of ../messages.ts, one to a line,
 * on standard input and output. Each line that it writes also has `cpu`, the seconds used so far.
 */

import { createInterface } from "node:readline";

import type { FromNode, ToNode } from "../messages.ts";
import { worldWith } from "./browser/platform.ts";
import { Guest } from "./guest.ts";
import { MemoryStore } from "./store/memory.ts";

function post(message: FromNode): void {
  const { user, system } = process.cpuUsage();
  console.log(JSON.stringify({ ...message, cpu: (user + system) / 1e6 }));
}

const guest = new Guest(worldWith(new MemoryStore()), post, console.error);
createInterface({ input: process.stdin })
  .on("line", (line) => guest.receive(JSON.parse(line) as ToNode))
  .on("close", () => process.exit());
