import { N_ } from "./catalogue.ts";

/** The build writes this into the page in every language, since no script may run to choose one. */
export const UNSUPPORTED = N_(
  "This browser cannot run the table. It needs JavaScript and WebAssembly: switch them on, update the browser, or open this address in a recent Chrome, Firefox or Safari.",
);
