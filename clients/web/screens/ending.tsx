/** After a table: its result, who owes whom, and what comes next. */

import type { Result } from "../messages.ts";
import { Again, Crowd, WithNoSeat } from "./evening.tsx";
import { Fan } from "./lobby.tsx";
import { Heading, Lines, Ranking, Wait } from "./parts.tsx";
import type { Props } from "./seat.ts";
import { youWereVotedOut } from "./words/absences.ts";
import { _ } from "./words/catalogue.ts";
import { circumstances, headline, smallPrint } from "./words/endings.ts";
import { doubts, keptApart } from "./words/ledger.ts";
import { describe } from "./words/problems.ts";
import { standing } from "./words/scores.ts";
import { waiting } from "./words/status.ts";

export function Debts({ seat }: Props) {
  const { ledger, you } = seat.state;
  if (ledger === undefined) return <Wait>{_("Checking the records")}</Wait>;
  if (ledger === null) return <p>{_("No stake was played for, so nobody owes anything.")}</p>;
  const { debts, unsettled, balances } = ledger;
  return (
    <>
      {debts.map(({ from, to, amount }) => (
        <p class={from === you || to === you ? "debt ours" : "debt"}>
          {_("{payer} owes {payee} {amount}.", { payer: from, payee: to, amount })}
        </p>
      ))}
      {!debts.length && (
        <p class="debt">
          {unsettled.length ? _("Nothing else is owed.") : _("Nobody owes anything.")}
        </p>
      )}
      {debts.length > 0 && <p class="small">{standing(balances, 1)}</p>}
      {unsettled.length > 0 && <p>{_("Kept apart, and in none of those figures:")}</p>}
      <Lines class="warning" lines={[...unsettled.map(keptApart), ...doubts(ledger)]} />
    </>
  );
}

function WhatNext({ seat }: Props) {
  const { ask, after, ended, error, hello, result, underway } = seat.state;
  const about = ask?.about;
  if (about?.event === "again") return <Again seat={seat} again={about} />;
  if (about?.event === "gathering") return <Crowd seat={seat} crowd={about} />;
  if (about?.event === "come-back" || underway) return <WithNoSeat seat={seat} />;
  if (ended) {
    if (error) return <Failure seat={seat} />;
    if (hello?.replay)
      return <p role="status">{_("That is the whole record. You can close this page.")}</p>;
    if (result?.status === "stalled") {
      return (
        <p role="status">
          {_(
            "To carry on, every player takes their seat again: a guest reloads this page, and the others type spar resume",
          )}
        </p>
      );
    }
    return <p role="status">{_("You have left the table. You can close this page.")}</p>;
  }
  if (after === "returning") return <Wait>{_("Waiting for a seat at a later table")}</Wait>;
  if (after === "leaving") return <Wait>{_("Leaving the table")}</Wait>;
  return (
    <Wait>
      {seat.state.waiting ? waiting(seat.state.waiting) : _("Waiting for the others to answer")}
    </Wait>
  );
}

export function ResultScreen({ seat, result }: Props & { result: Result }) {
  const { you, hello, playedForAStake } = seat.state;
  return (
    <main class="room">
      {result.status === "finished" && !result.stake && Object.keys(result.totals).length < 4 && (
        <Fan />
      )}
      <section class="panel result">
        <Heading>{headline(result)}</Heading>
        <Lines
          class={["finished", "continued"].includes(result.status) ? undefined : "warning"}
          lines={[...youWereVotedOut(result, you ?? ""), ...circumstances(result)]}
        />
        {(playedForAStake || result.stake > 0) && (
          <>
            <h3>{hello?.replay ? _("Who owes whom") : _("Who owes whom this evening")}</h3>
            <Debts seat={seat} />
            <h3>{_("At this table")}</h3>
          </>
        )}
        {result.agreed && (
          <Ranking seat={seat} totals={result.totals} stake={result.stake} winner={result.winner} />
        )}
        <Lines class="small" lines={smallPrint(result, Boolean(hello?.replay))} />
        {!hello?.replay && (
          <button class="link" onClick={() => seat.saveRecord(result.table)}>
            {result.cheat ? _("Save the proof") : _("Save the record")}
          </button>
        )}
      </section>
      <section class="panel next">
        <WhatNext seat={seat} />
      </section>
    </main>
  );
}

function Failure({ seat }: Props) {
  const { error } = seat.state;
  // A Python node's own errors come with their words, and it is gone by the time they are read.
  const canRetry = !error?.message && error?.code !== "own-node-has-stopped";
  return (
    <>
      <p class={error && "warning"} role="alert">
        {error ? describe(error) : _("You have left the table. You can close this page.")}
      </p>
      {error && canRetry && (
        <button class="primary" onClick={() => location.reload()}>
          {_("Reload")}
        </button>
      )}
    </>
  );
}

/** We have no seat, and no result to show: the node has gone, or waits to be let in. */
export function Outside({ seat }: Props) {
  return (
    <main class="room">
      <Fan />
      <section class="panel">
        <Heading>
          {seat.state.underway ? _("The evening has begun") : _("You are not at a table")}
        </Heading>
        {seat.state.ended ? <Failure seat={seat} /> : <WhatNext seat={seat} />}
      </section>
    </main>
  );
}
