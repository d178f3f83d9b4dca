/** The sentence, with its advice, for each code of an error or a notice. */

import type { Problem } from "../../messages.ts";
import { entry } from "../game.ts";
import { _, N_, translated } from "./catalogue.ts";
import { capitalised, listed, partners } from "./phrases.ts";

const NOTICES = {
  "looking-for-the-table": N_("Looking for table {number} on this network..."),
  "table-cannot-be-announced": N_("This table cannot be announced: friends need --at."),
  "code-changed-after-wrong-guesses": N_("Too many wrong guesses, so the code has changed."),
  "opener-may-have-gone": N_(
    "The opener does not answer. If their Spar has stopped, leave and ask for a new code. If not, check the Wi-Fi: your seat is kept for 10 minutes.",
  ),
  "first-dealer-is-not-here": N_(
    "Nobody here is called {dealer}, so the first dealer is drawn by lot.",
  ),
  "nobody-else-is-staying": N_("Nobody else is staying for another table."),
  "others-played-on-without-you": N_("The others played on without you."),
  "new-table-never-began": N_(
    "The new table never began: {players:and} did not sign its terms. The last result stands.",
  ),
  "stalled-table-carries-on": N_("The stalled table has moved again, so play carries on."),
  "no-later-table-came": N_("You have no seat at a later table: {cause}. The last result stands."),
  "you-sit-this-one-out": N_("The others have begun a table, and you sit this one out."),
  "latecomer-declined": N_("{by} said no, so {player} is not let in."),
  "latecomer-has-gone": N_("{player} is no longer waiting for a seat."),
  "door-closed": N_(
    "After {guesses} wrong codes, the code no longer lets anyone in. The game goes on.",
  ),
  "cannot-propose-that": N_("That cannot be proposed: {cause}."),
  "proposal-not-understood": N_("You sit out what {player} proposes: {cause}."),
};

/** The terminal's advice for these is about options and folders, which a phone does not have. */
const OWN = {
  "several-codes": N_("that holds more than one code; give only the one to join"),
  "not-a-host-and-port": N_(
    "An address looks like 192.168.1.20:7727. It is on the opener's screen.",
  ),
  "no-table-answers": N_(
    "No table answers at {address}. Check the address, and that you are on the opener's Wi-Fi. Some networks keep devices apart: then share a phone's hotspot.",
  ),
  "name-is-taken": N_("Someone at that table has your name. Choose another."),
  "name-is-a-guests": N_(
    "A guest at that table has your name. If that was you, this browser no longer has what it saved of your seat, so the seat is lost. Choose another name to ask for a new one.",
  ),
  "only-guests-are-staying": N_(
    "Only phones are staying, and another table needs someone who runs Spar on a computer.",
  ),
  "no-storage": N_(
    "This browser lets the page store nothing, and a seat cannot be played safely without that. Leave private browsing or allow site data, then reload.",
  ),
  storage: N_(
    "Your seat could not be saved, so nothing more was sent. Free some space on this device, then reload.",
  ),
  "seat-is-lost": N_(
    "This browser no longer has what it saved of your seat, so the seat is lost. Reload, and ask to join again.",
  ),
  "another-tab-has-the-seat": N_(
    "Your seat is open in another tab. Play there, or reload to play here.",
  ),
  "own-node-has-stopped": N_(
    "Spar has stopped on this computer; its terminal says why. If a table was in play your seat is kept: type spar resume --web",
  ),
  "guest-node-has-stopped": N_(
    "The page has stopped working. Reload it to take your seat again. If that fails, update this browser or try another.",
  ),
  "record-stays-on-disk": N_("The page cannot be given that record. Its file is {path}"),
};

const SHARED = {
  "bad-input": N_("that input cannot be used"),
  "not-a-table-code": N_("a code is a number and three words, such as 7-kente-drum-mango"),
  "not-a-code-word": N_("{word:repr} is not a code word; ask for the code again"),
  "misspelt-code-word": N_("{word:repr} is not a code word; did you mean {nearest:repr}?"),
  "name-empty-or-too-long": N_("a name has 1 to {most} characters"),
  "name-has-unsafe-characters": N_(
    "a name may not hold control or invisible characters, or end in a space",
  ),
  "wrong-code-number": N_("wrong code: {address} has no open table number {number}"),
  "wrong-code": N_("wrong code: check the three words with the opener"),
  "wrong-key": N_("the other side did not prove the code or key that was expected"),
  "connection-broke": N_("the connection to the table broke; try again"),
  "other-protocol-version": N_(
    "that table speaks protocol version {theirs}, and this Spar version {ours}; upgrade the older one",
  ),
  "table-is-full": N_("that table is full"),
  "opener-closed-the-table": N_("the opener closed the table before it began"),
  "opener-gave-up-waiting": N_("the opener gave up waiting for your answer; join again"),
  "opener-would-not-seat-you": N_("the opener would not seat you"),
  "opener-sent-something-unusable": N_("the opener sent something unusable: {cause}"),
  "lost-the-opener": N_("lost the opener before the table began; join again"),
  "table-did-not-fill": N_("the table did not fill within {minutes} minutes"),
  "too-many-wrong-codes": N_("closed the table after {guesses} wrong codes: someone is guessing"),
  "you-closed-the-table": N_("you closed the table before it began"),
  "names-look-alike": N_("two players' names look alike"),
  "terms-call-the-opener-a-bot": N_("the terms call the opener a bot"),
  "terms-call-you-a-bot": N_("the terms call you a bot that another player runs"),
  "terms-do-not-seat-you": N_("the terms do not seat you as you are"),
  "terms-follow-another-table": N_("the terms of a first table claim to follow another"),
  "terms-give-a-head-start": N_("the terms give someone a head start"),
  "terms-misstate-your-total": N_("the terms misstate the total that you left with"),
  "terms-name-another-opener": N_("the terms do not seat the opener as they are"),
  "terms-say-you-run-a-bot": N_("the terms say that you run a bot"),
  "unknown-option-of-the-game": N_(
    "the game has the option {option:quoted}, which this Spar does not know; a newer one may",
  ),
  "unknown-lobby-frame": N_("not a frame of the lobby"),
  "frame-out-of-place": N_("a frame is out of place"),
  "frame-does-not-decrypt": N_("a frame does not decrypt"),
  "address-not-numeric": N_("an address is not a numeric IP address"),
  malformed: N_("the data is not well formed"),
  "you-gave-up-your-seat": N_("you gave up your seat before the table began"),
  "door-is-closed": N_(
    "that table takes no more codes, since too many wrong ones were tried; to let you in, the players must open a new one",
  ),
  "table-declined-you": N_("the players did not let you in"),
  "nobody-is-playing-any-more": N_("the players have gone home, or cannot be reached"),
  "no-seat-came": N_("no seat came free within {minutes} minutes"),
  "offered-unusable-terms": N_("the seat that you were offered cannot be taken: {cause}"),
  "your-table-never-began": N_("the table that was to seat you never began; join again"),
  "journal-is-an-old-copy": N_(
    "another player holds a message of yours that your journal lacks, so the journal is an old copy; playing on from it could give your cards away",
  ),
};

const SENTENCES = { ...NOTICES, ...OWN, ...SHARED };

function shown(name: string, value: unknown): string {
  if (Array.isArray(value)) return listed(value.map(String));
  if (typeof value === "object" && value && "code" in value) {
    return worded(value as Problem) ?? String(value.code).replaceAll("-", " ");
  }
  if (name === "nearest") return _('"{text}"', { text: partners(String(value)) });
  return name === "word" ? _('"{text}"', { text: String(value) }) : String(value);
}

/** A cause may come with its words and without its values, so those are preferred for it. */
function worded({ code, values, message }: Problem): string | undefined {
  const older = code === "other-protocol-version" && (values?.players as string[] | undefined);
  if (older && older.length) {
    return _(
      "A browser cannot join because of the older Spar of {players}. They must upgrade it.",
      { players: listed(older) },
    );
  }
  const template = entry(SENTENCES, code);
  if (!template || (message && !values)) return message;
  const placeholders = Object.entries(values ?? {}).map(
    ([name, value]) => [name, shown(name, value)] as const,
  );
  return translated(template, Object.fromEntries(placeholders));
}

export function describe(problem: Problem): string {
  const { code, values = {} } = problem;
  const sentence = worded(problem);
  if (!sentence) return _("Something went wrong ({code}). Reload the page to try again.", { code });
  return capitalised(sentence) + (/[.?!»]$|--web$/.test(sentence) || "path" in values ? "" : ".");
}
