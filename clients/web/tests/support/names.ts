/** Reads a JSON list of names, and writes the likeness of each, or null if it is no name. */

import { text } from "node:stream/consumers";

import { unlessMalformed } from "../../node/errors.ts";
import { likeness, readName } from "../../node/wire/names.ts";

const names: string[] = JSON.parse(await text(process.stdin));
console.log(JSON.stringify(names.map((name) => unlessMalformed(() => likeness(readName(name))))));
