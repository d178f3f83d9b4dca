"""Signed tables among the same few people, for the ledger to add up."""

from dataclasses import replace
from random import Random

from spar_protocol.crypto.signing import Signer
from spar_protocol.match.secrets import nonce_of
from spar_protocol.match.terms import Departure, Member, Parent
from spar_protocol.table.seat import Seat
from spar_protocol.table.voting.log import log_for
from spar_protocol.versions.v1 import V1
from tests.vectors.stories import Story

TRIO = ("Ama", "Kofi", "Esi")


def signer(person):
    return Signer(Random(person).randbytes(32))


def key(person):
    return signer(person).key.hex()


class Among(Story):
    """A table of these people, whose keys are the same at every table.

    `back` gives, for each who returns, the table that they left and the total that they sign for.
    """

    def __init__(
        self, people=TRIO, seed=0, names=(), carried=(), after=None, back=(), old=False, **terms
    ):
        super().__init__(len(people), seed=seed, **terms)
        self.people = people
        secrets = [Random(f"{seed} {person}").randbytes(32) for person in people]
        members = tuple(
            Member(name, signer(p).key, nonce_of(secret), dict(carried).get(p, 0))
            for p, name, secret in zip(people, names or people, secrets, strict=True)
        )
        gone = tuple(
            Departure(person, signer(person).key, table.terms.table, total, 1, 1)
            for person, (table, total) in dict(back).items()
        )
        parent = after and Parent(after.terms.table, 0, after.terms.table, 2, gone)
        self.terms = replace(self.terms, members=members, parent=parent)
        if old:
            self.terms = replace(self.terms, version=V1, absence="wait", patience=0)
        self.seats = [Seat(self.terms, signer(p), s) for p, s in zip(people, secrets, strict=True)]
        self.log = log_for(self.terms, self.log.match.entropy)
        self.id = self.terms.table.hex()

    def won(self, forfeiting=()):
        """From the cards on the table and the text of the rules."""
        return dict(zip(self.people, self.balances(forfeiting), strict=True))

    def save(self, folder, *more):
        path = folder / f"{len(list(folder.iterdir()))}.spar"
        path.write_bytes(self.record(*more))
        return path

    def to_step(self, step):
        self.play(lambda log: log.step >= step)

    def before_the_last_card(self, hand=1):
        self.until("play", tricks=1, hand=hand)
        for _ in self.people[1:]:
            self.advance()
        return self


def added(*amounts):
    people = {person for each in amounts for person in each}
    return {person: sum(each.get(person, 0) for each in amounts) for person in people}
