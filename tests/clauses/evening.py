"""The clauses of specs/evening.md."""

from contextlib import nullcontext
from dataclasses import replace

from tests.clauses.clause import Clause
from tests.clauses.mutating import Assuming, Wrapped, skipped


def any_number_at_once(real, keeper, *rest):
    real(keeper, *rest)
    keeper._one_guess = nullcontext()


def counting(keeps):
    """Only some wrong guesses. The door counts its own in a list, and others' in a tuple."""
    return Wrapped(
        "Evening.count", lambda real, evening, names: keeps(names) and real(evening, names)
    )


def never_refusing(word):
    def refusal(real, *arguments):
        return None if (said := real(*arguments)) == word else said

    return Wrapped("Porch._refusal", refusal)


def always_playing(real, *arguments):
    return replace(real(*arguments), word="playing")


def keeping_quiet(tag):
    def announce(real, peers, frame):
        if tag.encode() not in frame[:16]:
            real(peers, frame)

    return Wrapped("Peers.announce", announce)


def admitting_anyone(real, sitting, about, answer):
    return real(sitting, about, answer or type(about).__name__ == "Latecomer")


def as_if_all_agreed(real, talk, answers):
    return next(reversed(talk._yeses[talk._me]), None)


def following_the_others(real, talk, answers):
    return next(iter(answers.values()), None) or real(talk, answers)


def named_by_us_alone(real, poll, now):
    turnout = real(poll, now)
    return turnout and turnout._replace(newcomers=poll.newcomers)


def newcomer_first(real, terms, newcomer):
    *old, new = (terms := real(terms, newcomer)).members
    return replace(terms, members=(*old[:2], new, *old[2:]))


def starting_at_nothing(real, terms, newcomer):
    *old, new = (terms := real(terms, newcomer)).members
    return replace(terms, members=(*old, new._replace(opening=0)))


def with_the_old_stake(real, terms, change):
    return replace(real(terms, change), stake=terms.stake)


CLAUSES = [
    Clause(
        "EVE-1",
        "ten wrong guesses",
        "live/door-2/ten-wrong-guesses/joiner",
        python=counting(lambda names: isinstance(names, tuple)),
    ),
    Clause(
        "EVE-1",
        "one guess at a time",
        "live/door-2/one-guess-at-a-time/joiner",
        python=Wrapped("Doorkeeper.__init__", any_number_at_once),
    ),
    Clause(
        "EVE-1",
        "no eleventh guess",
        "live/door-2/no-eleventh-guess/joiner",
        python=Assuming("Doorkeeper._try_the_code", "door_is_closed", False),
    ),
    Clause(
        "EVE-2",
        "guesses are shared",
        "live/door-2/guesses-are-shared/joiner",
        python=Assuming("Evening.count", "door_is_closed", True),
    ),
    Clause(
        "EVE-2",
        "guesses on a new link",
        "live/door-2/guesses-on-a-new-link/joiner",
        python=Assuming("DoorSitting.link_up", "names", False),
    ),
    Clause("EVE-3", "knock", "live/door-2/knock/joiner", python=keeping_quiet("caller")),
    Clause(
        "EVE-3",
        "knock between tables",
        "live/door-2/knock-between-tables/joiner",
        python=Wrapped("DoorSitting.knock", always_playing),
    ),
    Clause(
        "EVE-3",
        "knock at a full table",
        "live/door-2/knock-at-a-full-table/joiner",
        python=never_refusing("full"),
    ),
    Clause(
        "EVE-3",
        "knock with a taken name",
        "live/door-2/knock-with-a-taken-name/joiner",
        python=never_refusing("name"),
    ),
    Clause(
        "EVE-3",
        "knock by the cheat",
        "live/door-2/knock-by-the-cheat/joiner",
        python=never_refusing("declined"),
    ),
    Clause(
        "EVE-3",
        "knock after a no",
        "live/door-2/knock-after-a-no/joiner",
        python=skipped("Porch.decline"),
    ),
    Clause(
        "EVE-4",
        "declined by its player",
        "live/evening-2/declined-by-its-player/joiner",
        python=Wrapped("DoorSitting._take_answer", admitting_anyone),
    ),
    Clause(
        "EVE-4",
        "declined by another seat",
        "live/evening-2/declined-by-another-seat/joiner",
        python=skipped("Porch.decline"),
    ),
    Clause(
        "EVE-5",
        "waits for every seat",
        "live/evening-2/waits-for-every-seat/joiner",
        python=Wrapped("Talk.settled", as_if_all_agreed),
    ),
    Clause(
        "EVE-5",
        "waits for its player",
        "live/evening-2/waits-for-its-player/joiner",
        python=Wrapped("Talk.settled", following_the_others),
    ),
    Clause(
        "EVE-6",
        "newcomers in order of key",
        "live/evening-2/newcomers-in-order-of-key/joiner",
        python=Wrapped("_with_newcomer", newcomer_first),
    ),
    Clause(
        "EVE-6",
        "newcomer not named by all",
        "live/evening-2/newcomer-not-named-by-all/joiner",
        python=Wrapped("Poll.outcome", named_by_us_alone),
    ),
    Clause(
        "EVE-6",
        "balance carried back",
        "live/evening-2/balance-carried-back/joiner",
        python=Wrapped("_with_newcomer", starting_at_nothing),
    ),
    Clause(
        "EVE-7",
        "another game",
        "live/evening-2/another-game/joiner",
        python=Wrapped("with_change", with_the_old_stake),
    ),
]
