/** What a guest checks of terms before its player is asked about them. */

import { at, type Bytes, same } from "../bytes.ts";
import { likeness } from "../wire/names.ts";
import { distinct, must } from "../wire/shape.ts";
import type { Member, Terms } from "../wire/terms.ts";

export type Identity = Pick<Member, "name" | "key" | "nonce">;

/** The seat that has our name, key and nonce, or -1. */
export function seatOf({ members }: Terms, { name, key, nonce }: Identity): number {
  return members.findIndex((m) => m.name === name && same(m.key, key) && same(m.nonce, nonce));
}

/** Our seat in terms that are not of our own making. */
export function checkOurSeat(terms: Terms, us: Identity): number {
  const { members } = terms;
  const seat = seatOf(terms, us);
  must(seat >= 0, "terms-do-not-seat-you");
  must(at(members, seat).runner === null, "terms-call-you-a-bot");
  must(
    members.every(({ runner }) => runner !== seat),
    "terms-say-you-run-a-bot",
  );
  must(distinct(members.map(({ name }) => likeness(name))), "names-look-alike");
  return seat;
}

/** Our seat at a first table (LOBBY-5, LOBBY-6 and LOBBY-9). */
export function checkProposal(terms: Terms, us: Identity, openerKey: Bytes): number {
  const opener = at(terms.members, 0);
  must(terms.parent === null, "terms-follow-another-table");
  must(same(opener.key, openerKey), "terms-name-another-opener");
  must(opener.runner === null, "terms-call-the-opener-a-bot");
  must(
    terms.members.every(({ opening }) => opening === 0),
    "terms-give-a-head-start",
  );
  return checkOurSeat(terms, us);
}
