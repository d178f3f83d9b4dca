/** The guest's node in a Worker. The page and it exchange the messages of ../messages.ts. */

import type { ToNode } from "../messages.ts";
import { Database } from "./browser/database.ts";
import { worldWith } from "./browser/platform.ts";
import { Guest } from "./guest.ts";

const guest = new Guest(
  worldWith(new Database()),
  (message) => postMessage(message),
  console.error,
);
addEventListener("message", ({ data }: MessageEvent<ToNode>) => guest.receive(data));
