/** Reads a JSON list of balances by key, and writes the payments that settle each. */

import { text } from "node:stream/consumers";

import { payments } from "../../node/evening/payments.ts";

const ledgers: Record<string, number>[] = JSON.parse(await text(process.stdin));
console.log(JSON.stringify(ledgers.map((balances) => payments(new Map(Object.entries(balances))))));
