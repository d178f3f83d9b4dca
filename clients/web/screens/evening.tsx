/** Who comes and goes between the tables of an evening, and what is played next. */

import type { Gathering, NextTable, PlayAgain, Underway } from "../messages.ts";
import { mostSeats } from "./game.ts";
import { Answers, Clock, Lines, Wait, YesOrNo } from "./parts.tsx";
import type { Props } from "./seat.ts";
import { Company, Game, Paragraphs } from "./terms.tsx";
import { _, ngettext } from "./words/catalogue.ts";
import { duration, gameTitle, listed } from "./words/phrases.ts";
import { differences, explain, goal } from "./words/rules.ts";
import { newKey, risk } from "./words/terms.ts";

/** Latecomers ask above the table, since play goes on meanwhile. */
export function Door({ seat }: Props) {
  const [first] = seat.state.latecomers;
  if (!first) return <div role="alert" />;
  const [id, { player, returning, when, new_key: isNew }] = first;
  const who = returning
    ? _("{player} is back, and asks for a seat.", { player })
    : _("{player} has the code, and asks for a seat.", { player });
  const then = {
    hand: _("If everyone says yes, they sit down after this hand."),
    match: _("If everyone says yes, they sit down after this match."),
  }[when];
  return (
    <div class="door" role="alert">
      <p>
        <b>{who}</b> {then ?? _("If everyone says yes, they sit at the next table.")}{" "}
        {isNew && newKey(player)}
      </p>
      <Answers
        id={id}
        answers={[
          [_("Refuse"), false],
          [_("Let them in"), true],
        ]}
        give={(yes) => seat.letIn(id, yes)}
      />
    </div>
  );
}

function OtherAnswers({ seat, answers }: Props & { answers: [string, NextTable | "propose"][] }) {
  const give = (answer: NextTable | "propose") =>
    answer === "propose" ? seat.show("propose") : seat.answer(answer);
  return <Answers id={seat.state.ask?.id} answers={answers} give={give} />;
}

export function Again({ seat, again }: Props & { again: PlayAgain }) {
  const { conditions, instead_of: before, rematch, without = [] } = again;
  const [players, player] = [listed(again.players), again.proposer ?? ""];
  const yes = before ? _("Play this") : rematch ? _("Play again") : _("Play on");
  return (
    <>
      <div class="proposal" role="status">
        {conditions && before ? (
          <>
            <p>{_("{player} proposes a fresh start:", { player })}</p>
            <Game conditions={conditions} />
            <p class="small">
              {_("Instead of {game}, {goal}.", {
                game: gameTitle(before.rules),
                goal: goal(before),
              })}
            </p>
            <Lines
              lines={[
                ...differences(conditions.rules),
                ...(conditions.stake ? [risk(conditions)] : []),
                _("Players: {players}.", { players }),
              ]}
            />
            <details>
              <summary>{_("The rules of {game}", { game: gameTitle(conditions.rules) })}</summary>
              <Paragraphs lines={explain({ ...conditions, protocol: 2 })} />
            </details>
          </>
        ) : (
          <p>
            {rematch
              ? _("{players} can have a rematch, with no new code.", { players })
              : _("{players} can play on at a new table, keeping their scores.", { players })}
          </p>
        )}
        {without.length > 0 && (
          <p>{_("{player} would not wait for {players}.", { player, players: listed(without) })}</p>
        )}
      </div>
      {seat.state.ask?.seconds ? <Clock seat={seat} /> : null}
      <YesOrNo seat={seat} yes={yes} no={_("Go home")} />
      {conditions && (
        <div class="lesser">
          <OtherAnswers
            seat={seat}
            answers={[
              [_("Sit this one out"), "sit-out"],
              ...(before ? [[_("Same as before"), "same"] as [string, NextTable]] : []),
              [_("Another game or stake"), "propose"],
            ]}
          />
        </div>
      )}
    </>
  );
}

export function Crowd({ seat, crowd }: Props & { crowd: Gathering }) {
  const { playing, sitting_out: sittingOut, deciding, conditions } = crowd;
  const [most, weSitOut] = [mostSeats(conditions.rules), sittingOut.includes(seat.state.you ?? "")];
  const standing = [
    playing.length > 0 && _("Ready: {players}.", { players: listed(playing) }),
    sittingOut.length > 0 && _("Sitting out: {players}.", { players: listed(sittingOut) }),
    deciding.length > 0 && _("Yet to answer: {players}.", { players: listed(deciding) }),
    playing.length > most && _("This game seats only {most}.", { most }),
    !deciding.length &&
      playing.length < 2 &&
      _("That is too few. Wait for a friend, propose something else, or go home."),
  ];
  const main: [string, NextTable][] = [[_("Go home"), false]];
  if (weSitOut) main.push([_("Play after all"), true]);
  else if (deciding.length && playing.length > 1) main.push([_("Start without them"), "start"]);
  return (
    <>
      <p>
        {_("Next: {game}, {goal}.", { game: gameTitle(conditions.rules), goal: goal(conditions) })}
      </p>
      <Wait>{standing.filter(Boolean).join(" ")}</Wait>
      <OtherAnswers seat={seat} answers={main} />
      <div class="lesser">
        <OtherAnswers
          seat={seat}
          answers={[
            ...(weSitOut ? [] : [[_("Sit this one out"), "sit-out"] as [string, NextTable]]),
            [_("Another game or stake"), "propose"],
          ]}
        />
      </div>
    </>
  );
}

function goingOn({ players, conditions, when }: Underway): string {
  const values = {
    players: listed(players),
    game: gameTitle(conditions.rules),
    goal: goal(conditions),
  };
  if (when === "now")
    return ngettext(
      "{players} is between two tables.",
      "{players} are between two tables.",
      players.length,
      values,
    );
  return ngettext(
    "{players} is playing {game}, {goal}.",
    "{players} are playing {game}, {goal}.",
    players.length,
    values,
  );
}

/** A latecomer, or someone who sits out or was left behind. */
export function WithNoSeat({ seat }: Props) {
  const { underway, ask, result } = seat.state;
  const asked = {
    hand: _("They are asked to let you in after this hand."),
    match: _("They are asked to let you in after this match."),
  };
  return (
    <>
      {underway && !result && <Company players={underway.players} />}
      {underway && <p role="status">{goingOn(underway)}</p>}
      {ask?.about.event === "come-back" ? (
        <>
          <p>
            {_(
              "You can ask {players} for a seat at a later table, whenever you like. You will see its terms first.",
              { players: listed(ask.about.players) },
            )}
          </p>
          <YesOrNo seat={seat} yes={_("Ask for a seat")} no={_("Go home")} />
        </>
      ) : (
        underway?.knocking && (
          <>
            <Wait>
              {asked[underway.when as keyof typeof asked] ?? _("They are asked to let you in.")}{" "}
              {_("You can wait for up to {time}.", { time: duration(underway.seconds) })}
            </Wait>
            <button onClick={() => seat.leave()}>{_("Stop waiting")}</button>
          </>
        )
      )}
    </>
  );
}
