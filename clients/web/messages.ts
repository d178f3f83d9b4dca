/**
 * The `Player` interface as JSON messages: all that passes between the screens and a node.
 *
 * The node is the person's own Python node, over a WebSocket (one text frame a message), or the
 * guest's node, in a Worker (one `postMessage` a message). The screens cannot tell which. Events
 * and views are the `--json` lines of docs/scripting.md, so their keys keep Python's spelling.
 * A node holds no sentences: it sends codes with values, and the screens have the words.
 *
 * The page sends `start` first. The node answers `hello`, and then, if it already has a seat,
 * tells the table again: `seated`, the hand in play, the view and the open question.
 * Either side ignores a `type`, an `event` or a field that it does not know.
 */

/** Rank then suit, as in `6C` or `TD`. */
export type Card = string;
export type ByName<T> = Readonly<Record<string, T>>;
/** The particulars of a code. An error among them is a `Problem`. */
export type Values = Readonly<Record<string, unknown>>;

/** An error or a notice, by the Python node's code wherever it has one for the same cause. */
export interface Problem {
  code: string;
  values?: Values;
  /** Shown only if the screens have no words for the code. */
  message?: string;
}

export interface Rules {
  name: string;
  ranks: readonly string[];
  without: readonly Card[];
  cards: number;
  direction: string;
  first_card: string;
  next_dealer: string;
  discards: string;
  scoring: string;
  /** Points, by the rank's letter. */
  bonus: ByName<number>;
  run: number;
  target: number;
}

/** What `terms` and `seated` share. */
export interface Terms {
  /** In `seated`, clockwise round the table. */
  players: readonly string[];
  rules: Rules;
  stake: number;
  hands: number;
  totals: ByName<number>;
  timeout: number;
  protocol: number;
  payout: string;
  absence: string;
  patience: number;
}

export interface Offer extends Terms {
  event: "terms";
  you: string;
  dealer: string | null;
  run_by: ByName<string>;
  new_keys: readonly string[];
  most_cost: number;
  /** If we come back by these terms: the total that they say we left with. */
  left_with?: number | null;
}

export interface Seated extends Terms {
  event: "seated";
  table: string;
  /** The English words, as on the wire. */
  fingerprint: string;
  /** Our own name. Without it the screens wait for terms or a view to tell them. */
  you?: string;
}

export interface Opened {
  event: "open";
  code: string;
  address: string;
  addresses: readonly string[];
  announced: boolean;
  /** The page for guests, with the code in its fragment. */
  url?: string;
  /** That URL's QR code: a string of 0s and 1s for each row. */
  qr?: readonly string[];
}

/** A table has begun, and the code still lets a latecomer ask for one of the `free` seats. */
export interface Welcome extends Omit<Opened, "event" | "addresses"> {
  event: "door";
  free: number;
}

export interface Lobby {
  event: "lobby";
  seats: number;
  players: readonly string[];
  deciding: readonly string[];
}

export interface Dealt {
  event: "hand";
  number: number;
  dealer: string;
  cards?: readonly Card[];
}

export interface Played {
  event: "play";
  player: string;
  /** Null when face down. */
  card: Card | null;
}

export interface TrickWon {
  event: "trick";
  number: number;
  winner: string;
  card: Card;
}

export interface Scored {
  event: "score";
  number: number;
  points: ByName<number>;
  totals: ByName<number>;
  winner: string;
}

export interface Out {
  event: "out";
  player: string;
  how: string;
  forfeits: boolean;
  cost: number;
  voters: readonly string[];
}

export interface Void {
  event: "void";
  number: number;
  totals: ByName<number>;
}

export interface Waiting {
  event: "waiting";
  players: readonly string[];
  step: string;
  offline: readonly string[];
}

export interface Result {
  event: "result";
  status: string;
  table: string;
  hands: number;
  totals: ByName<number>;
  winner: string | null;
  stake: number;
  left: readonly string[];
  awaited: readonly string[];
  cheat: { player: string; key: string; step: number; fault: string } | null;
  keys: ByName<string>;
  agreed: boolean;
  openings: ByName<number>;
  unaudited: readonly string[];
  parent: string | null;
  departed: ByName<number>;
  protocol: number;
  out: ByName<string>;
  voters: ByName<readonly string[]>;
  forfeits: ByName<number>;
  void: boolean;
  unsettled: number;
}

/** What can change between two tables. */
export type Conditions = Pick<Terms, "rules" | "stake" | "hands" | "payout">;

/** What is going on at the table where we have no seat yet. */
export interface Underway {
  event: "underway";
  players: readonly string[];
  conditions: Conditions;
  /** When we could sit down: after this `hand`, after the `match`, or `now`. */
  when: string;
  /** False while we only watch. */
  knocking: boolean;
  /** How long we will wait in all. */
  seconds: number;
}

export interface Notice extends Problem {
  event: "notice";
}

/** What `Player.notice` is told. Terms and proposals come only as questions. */
export type TableEvent =
  | Opened
  | Welcome
  | Lobby
  | Seated
  | Dealt
  | Played
  | TrickWon
  | Scored
  | Out
  | Void
  | Waiting
  | Result
  | Underway
  | Notice;

/** The part of Python's `View` that the screens use. They follow the tricks by the events. */
export interface View {
  /** Clockwise round the table, as in `seated`. */
  players: readonly string[];
  seat: number;
  turn: number | null;
  cards: readonly Card[];
  /** Empty unless it is our turn. */
  legal: readonly Card[];
  /** Our own face-down cards, in the order played. */
  discarded: readonly Card[];
}

/** `Player.choose`. The answer is one of `view.legal`. */
export interface Choose {
  event: "choose";
  view: View;
  /** Only at a table that teaches the game. */
  lesson?: { topic: string; card: Card | null };
}

/** With `conditions` the answer is any `NextTable`; else it is yes or no. */
export interface PlayAgain {
  event: "again";
  players: readonly string[];
  rematch: boolean;
  seconds: number;
  conditions?: Conditions | null;
  /** If those are a change: what the same again would be. */
  instead_of?: Conditions | null;
  proposer?: string | null;
  /** Those who have not answered, and for whom the proposer would not wait. */
  without?: readonly string[];
}

/** `Player.reconsider`: open between tables while nothing else is, and needs no answer. */
export interface Gathering {
  event: "gathering";
  conditions: Conditions;
  playing: readonly string[];
  sitting_out: readonly string[];
  deciding: readonly string[];
}

/** True to play, false to go home, one of Python's `Intent`s, or other conditions to propose. */
export type NextTable = boolean | "sit-out" | "start" | "same" | Conditions;

/** `Player.admit`. Any number of these can be open, beside the one other question. */
export interface Latecomer {
  event: "latecomer";
  player: string;
  key: string;
  returning: boolean;
  when: string;
  new_key: boolean;
}

export interface Silence {
  event: "silence";
  player: string;
  step: string;
  seconds: number;
  cost: number;
}

export interface ComeBack {
  event: "come-back";
  players: readonly string[];
}

/** Where to sit, and as whom. The address is HOST:PORT, and the code is as it was typed. */
export interface Joining {
  address: string;
  code: string;
  name: string;
}

/**
 * Asked by a node that has no seat to take again. Its fields are what is known so far, or empty;
 * the answer is a `Joining`. After an `error` that another try could mend, it is asked again.
 */
export interface Join extends Joining {
  event: "join";
}

/** A replay waits after a trick. Any answer goes on. */
export interface Next {
  event: "next";
}

/** The answer is yes or no, except where the type says otherwise. */
export type Question =
  Choose | Offer | PlayAgain | Gathering | Latecomer | Silence | ComeBack | Join | Next;
export type Answer = Card | NextTable | Joining;

/** The `result` line of `spar ledger`. */
export interface Ledger {
  balances: ByName<number>;
  debts: readonly { from: string; to: string; amount: number }[];
  /** What is kept apart. `why` is as in docs/scripting.md. */
  unsettled: readonly {
    table: string;
    hand: number;
    why: string;
    stake: number;
    balances: ByName<number>;
  }[];
  /** The tables that follow one of which this node has no record. */
  incomplete?: readonly string[];
  /** How many records could not be used. */
  skipped?: number;
}

export interface Hello {
  type: "hello";
  /** The language that the person asked for on the command line; else the browser's is used. */
  lang?: string;
  stones?: boolean;
  /** A table of one's own bots: no clock, and a first word on the game. */
  teach?: boolean;
  /** Nothing is played from this page: it shows a record. */
  replay?: boolean;
  /** A replay starts without waiting to be asked for each trick. */
  playing?: boolean;
}

export interface Ask {
  type: "ask";
  /** Never used twice. But for latecomers, a later question replaces the one that is open. */
  id: number;
  about: Question;
  /** The time allowed, where it is short enough to show a clock for. */
  seconds?: number;
  /** Seconds that have passed already, when it is asked again of a reloaded page. */
  waited?: number;
  /** For terms: the proposal that we said yes to, and that they differ from. */
  after?: PlayAgain | null;
  /** For terms: they give us the seat that we have waited for. */
  returning?: boolean;
}

export type FromNode =
  | Hello
  | { type: "event"; event: TableEvent }
  /** `Player.see`: after the deal and after each card. */
  | { type: "view"; view: View }
  | Ask
  /** The question needs no answer any more. */
  | { type: "withdraw"; id: number }
  /** Whether `hint` would be answered. Until it is said, no hint is offered. */
  | { type: "hints"; offered: boolean }
  | { type: "hint"; card: Card }
  /** Whether `start-now` would be obeyed, as it is only in an opener's lobby. */
  | { type: "may-start"; offered: boolean }
  /** We have called the last hand. Only a page that was reloaded since needs to be told. */
  | { type: "calling"; stay: boolean }
  /** The record that was asked for: the file's bytes in base64, and a name for it. */
  | { type: "record"; table: string; name: string; base64: string }
  /** When asked for, and unasked just before `ended`. Null if nothing was played for a stake. */
  | { type: "ledger"; ledger: Ledger | null }
  /** False while this node reaches no other, and is trying again; then true. */
  | { type: "online"; online: boolean }
  /**
   * Something failed. If the node cannot go on, `ended` follows. Beyond Python's codes there are
   * `no-storage`, `seat-is-lost` (its journal is gone) and `another-tab-has-the-seat`.
   */
  | ({ type: "error" } & Problem)
  /** The node holds no seat any more. It still answers `record` and `ledger` if it can. */
  | { type: "ended" };

export type ToNode =
  /** From the page's own URL, or empty where that gives none, as for a saved file. */
  | { type: "start"; address: string; code: string }
  /** One with the id of a question that is no longer open is ignored. */
  | { type: "answer"; id: number; answer: Answer }
  /** `until_leaving` returns. With no table in play it gives up the seat in the lobby. */
  | { type: "leave" }
  /** `until_last_hand` returns. Without `stay`, every later question is answered by going home. */
  | { type: "last-hand"; stay?: boolean }
  /** `until_starting` returns. */
  | { type: "start-now" }
  | { type: "hint" }
  /** Asks for the record of a table whose `result` was told. */
  | { type: "record"; table: string }
  | { type: "ledger" }
  /** The page is visible again, or the network is back: try any lost link at once. */
  | { type: "wake" };
