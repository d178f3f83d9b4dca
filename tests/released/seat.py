"""One scripted player. It uses only release 1's public names, so any release can run it.

Its argument is JSON: `name`, `home`, the arguments of `open` or of `join`, and optionally `again`
(how often it says yes), `leaves_at` (a hand) and `rules` (changes to the game). It prints its
events as JSON lines.
"""

import json
import sys
from dataclasses import replace

import trio

import spar_clients
import spar_node
import spar_protocol
from spar_node import Home, Player, join_table, open_table
from spar_protocol import Dealt, Rules

PATIENCE = 120
"""Seconds. It only turns a hang into a failure."""
SMALL = Rules(name="small", ranks=(6, 7, 8), without=(), cards=3, target=4)


def tell(line):
    print(json.dumps(line), flush=True)


class Scripted(Player):
    def __init__(self, again, leaves_at):
        self._again, self._leaves_at = again, leaves_at
        self._leaving = trio.Event()

    def notice(self, event):
        if event.event not in ("play", "trick", "waiting", "lobby"):
            tell(event.to_json())
        if isinstance(event, Dealt) and event.number == self._leaves_at:
            self._leaving.set()

    async def choose(self, view):
        if self._leaving.is_set():
            await trio.sleep_forever()
        return view.legal[0]

    async def accept(self, offer):
        tell({"event": "accepted", "hands": offer.hands})
        return True

    async def play_again(self, proposal):
        self._again -= 1
        return self._again >= 0

    async def until_leaving(self):
        await self._leaving.wait()


async def main(script):
    tell(
        {"event": "running", "from": [m.__file__ for m in (spar_protocol, spar_node, spar_clients)]}
    )
    player = Scripted(script.get("again", 0), script.get("leaves_at"))
    usual = {"name": script["name"], "home": Home(script["home"]), "listen": "127.0.0.1:0"}
    with trio.fail_after(PATIENCE):
        if "open" in script:
            rules = replace(SMALL, **script.get("rules", {}))
            await open_table(player, rules=rules, announce=False, **script["open"], **usual)
        else:
            await join_table(player, **script["join"], **usual)


if __name__ == "__main__":
    trio.run(main, json.loads(sys.argv[1]))
