"""A move in words."""

from tests.model.table import show_log
from tests.model.vote import VOTED_OUT


def describe(before, move):
    after = move.after
    news = [str(each) for each in move.receives if each not in before.signed | before.held]
    events = [f"gets {', '.join(news)}"] if news else []
    events += [f"signs {each.content()}" for each in after.signed - before.signed]
    if after.status == VOTED_OUT:
        events.append(f"is voted out at {show_log(after.log)}")
    elif after.certified != before.certified:
        events.append(f"certifies {show_log(after.log)}")
    elif after.log != before.log:
        events.append(f"moves to {show_log(after.log)}")
    return f"seat {after.number} {'; '.join(events)}"
