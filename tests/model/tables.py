"""The tables that are searched. Seat 0 plays, so liar 0 is a lying T and liar 1 a lying voter."""

from tests.model.table import ALL_ACK, Table

ACK_ONLY = (ALL_ACK,)
PLAY_FIRST = (0, ALL_ACK)
ACK_FIRST = (ALL_ACK, 0, ALL_ACK)
TWO_PLAYS = (0, 1, ALL_ACK)

QUICK = (
    Table(2, ACK_FIRST),
    Table(3, PLAY_FIRST),
    Table(3, PLAY_FIRST, liars=(0,)),
    Table(3, PLAY_FIRST, liars=(1,)),
    Table(3, PLAY_FIRST, liars=(0, 1)),
    Table(3, PLAY_FIRST, liars=(1, 2)),
    Table(3, ACK_FIRST, goodbyes=1, voting_steps=1),
    Table(3, ACK_FIRST, liars=(1,), goodbyes=0),
    Table(3, ACK_FIRST, liars=(1, 2)),
    Table(4, ACK_ONLY, goodbyes=1),
    Table(4, ACK_ONLY, liars=(0,)),
    Table(4, PLAY_FIRST, voting_steps=1),
    Table(4, PLAY_FIRST, liars=(0,), voting_steps=1),
    Table(4, PLAY_FIRST, liars=(1,), voting_steps=1),
    Table(4, PLAY_FIRST, liars=(1, 2), goodbyes=0),
)

SLOW = (
    Table(3, ACK_FIRST),
    Table(3, ACK_FIRST, liars=(0,)),
    Table(3, ACK_FIRST, liars=(1,)),
    Table(3, ACK_FIRST, liars=(0, 1)),
    Table(3, TWO_PLAYS),
    Table(3, TWO_PLAYS, liars=(0,)),
    Table(3, TWO_PLAYS, liars=(1,)),
    Table(3, TWO_PLAYS, liars=(2,)),
    Table(4, ACK_ONLY),
    Table(4, PLAY_FIRST, liars=(0, 1)),
    Table(4, PLAY_FIRST, liars=(1, 2)),
    Table(4, PLAY_FIRST, liars=(1, 2, 3)),
    Table(4, TWO_PLAYS, liars=(0,), goodbyes=0, voting_steps=2),
    Table(4, ACK_FIRST, goodbyes=0, voting_steps=1),
    Table(4, ACK_FIRST, liars=(0,), goodbyes=0, voting_steps=1),
    Table(4, ACK_FIRST, liars=(1,), goodbyes=0, voting_steps=1),
    Table(4, PLAY_FIRST, liars=(0,)),
    Table(4, PLAY_FIRST, liars=(1,)),
    Table(4, PLAY_FIRST),
    Table(4, ACK_FIRST, liars=(1, 2), goodbyes=0),
    Table(4, ACK_FIRST, goodbyes=1, voting_steps=1),
    Table(4, ACK_FIRST, liars=(1,), goodbyes=1, voting_steps=1),
)
