/** The form for proposing another game or stake, between two tables. */

import { useState } from "preact/hooks";
import type { Conditions } from "../messages.ts";
import { PRESETS } from "../presets.ts";
import { differing } from "./presets.ts";
import type { Props } from "./seat.ts";
import type { State } from "./state.ts";
import { _ } from "./words/catalogue.ts";
import { gameTitle } from "./words/phrases.ts";
import { scoring } from "./words/rules.ts";
import { risk } from "./words/terms.ts";

const MOST = { stake: 1_000_000, hands: 1000, target: 1000 };

/** What the next table would play, for as long as something else can be proposed. */
function onOffer({ ask }: State): Conditions | undefined {
  const about = ask?.about;
  if (about?.event !== "again" && about?.event !== "gathering") return undefined;
  return about.conditions ?? undefined;
}

/** It includes the moments between one question and the next, as the others make up their minds. */
export function isTalking(state: State): boolean {
  return state.ask
    ? Boolean(onOffer(state))
    : Boolean(state.result && !state.ended && !state.underway);
}

/** House rules stay among its games. */
export function Proposal({ seat }: Props) {
  const [present] = useState(() => onOffer(seat.state) ?? (seat.state.table as Conditions));
  const games = [
    present.rules,
    ...PRESETS.filter(
      (rules) => differing({ ...rules, target: present.rules.target }, present.rules).length,
    ),
  ];
  const [form, change] = useState({
    game: 0,
    byPoints: present.payout === "points",
    stake: String(present.stake),
    hands: String(present.hands || ""),
    target: String(present.rules.target),
  });
  const game = games[form.game] ?? present.rules;
  const stake = Number(form.stake);
  const mayPayPoints = stake > 0 && game.scoring === "last-trick";
  const wanted: Conditions = {
    rules: stake ? game : { ...game, target: Number(form.target) },
    stake,
    hands: stake && Number(form.hands),
    payout: mayPayPoints && form.byPoints ? "points" : "pot",
  };
  const number = (name: keyof typeof MOST, label: string, least: number, ifEmpty?: string) => (
    <label key={name}>
      {label}
      <input
        type="number"
        inputMode="numeric"
        min={least}
        max={MOST[name]}
        required={!ifEmpty}
        placeholder={ifEmpty}
        value={form[name]}
        onInput={({ currentTarget }) => change({ ...form, [name]: currentTarget.value })}
      />
    </label>
  );
  const submit = (event: Event) => {
    event.preventDefault();
    if (!onOffer(seat.state)) return;
    seat.answer(wanted);
    seat.show(undefined);
  };
  return (
    <form class="menu" onSubmit={submit}>
      <label>
        {_("Game")}
        <select
          value={form.game}
          onChange={({ currentTarget: { selectedIndex } }) =>
            change({ ...form, game: selectedIndex, target: String(games[selectedIndex]?.target) })
          }
        >
          {games.map((rules, index) => (
            <option value={index}>{gameTitle(rules)}</option>
          ))}
        </select>
      </label>
      <p class="small">{scoring(game)}</p>
      <div class="pair">
        {number("stake", _("Stake, or 0 for none"), 0)}
        {stake
          ? number("hands", _("Hands"), 1, _("open-ended"))
          : number("target", _("Points that win the match"), 1)}
      </div>
      {mayPayPoints && (
        <label class="check">
          <input
            type="checkbox"
            checked={form.byPoints}
            onChange={() => change({ ...form, byPoints: !form.byPoints })}
          />
          {_("Pay the stake for each point")}
        </label>
      )}
      {stake > 0 && <p>{risk(wanted)}</p>}
      <button class="primary">{_("Propose this")}</button>
    </form>
  );
}
