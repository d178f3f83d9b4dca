"""Our side of the conversation with a bot in another process (specs/bots.md).

Each pipe has a thread, as the one way to put a time limit on a pipe on every system. So a bot
that never reads, or never stops writing, holds up nothing but itself.
"""

import json
import logging
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from spar_clients.bots.errors import BotCrashed, BotTimedOut
from spar_clients.bots.process import Child
from spar_clients.bots.runner import Runner
from spar_clients.text.errors import bad_input
from spar_clients.text.events import json_line
from spar_protocol import Card, Event, View

PROTOCOL = 1
START_SECONDS = 10.0
EXIT_SECONDS = 1.0
MAX_LINE = 65_536
MAX_UNREAD = 10_000
KEPT_STDERR = 4096
KEPT_STRAY_LINES = 3
_POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)

BotMessage = dict[str, Any]


class ProgramRunner(Runner):
    """A bot in another process: a program, or a Python file that `host` runs."""

    listens = True

    def __init__(
        self, name: str, words: Sequence[str], seconds: float, *, hosted: bool = False
    ) -> None:
        self.name = name
        self.lingered = False
        """Whether `close` had to kill a bot that did not exit at the end of its input."""
        self._seconds = seconds
        self._hosted = hosted
        self._turns = 0
        self._awaited: tuple[str, object] | None = ("type", "ready")
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[BotMessage | None] = SimpleQueue()
        self._stray: list[str] = []
        self._stderr = b""
        self._stopping = threading.Lock()
        self._child = Child(words)
        logger.debug("started a bot as process %d", self._child.process.pid)
        self._threads = [
            threading.Thread(target=work, daemon=True)
            for work in (self._write, self._read, self._drain)
        ]
        for thread in self._threads:
            thread.start()
        try:
            hello = {"type": "hello", "protocol": PROTOCOL, "seconds": seconds}
            ready = self._ask(hello, max(seconds, START_SECONDS))
            if hosted:
                if "unusable" in ready:
                    raise bad_input(ready["unusable"], bot=self.name, **ready["values"])
                self.listens = ready["listens"]
        except BaseException:
            self._stop(0)
            raise

    def choose(self, view: View, seed: int | None = None) -> Card:
        self._turns += 1
        seen = view.to_json()
        turn = {"type": "turn", "id": self._turns, "legal": seen["legal"], "view": seen}
        turn |= {"seconds": self._seconds} | ({} if seed is None else {"seed": seed})
        self._awaited = ("id", self._turns)
        play = self._ask(turn, self._seconds)["play"]
        if play not in seen["legal"]:
            self._stop(EXIT_SECONDS)  # so that the report has all of its standard error
        return self.checked(play, view)

    def notice(self, event: Event) -> None:
        # A bot this far behind is not reading, and its next turn will report that.
        if self.listens and self._outbox.qsize() < MAX_UNREAD:
            self._send({"type": "event", **json_line(event)})

    def close(self) -> None:
        self._stop(0 if self._awaited else EXIT_SECONDS)

    def stray_output(self) -> list[str]:
        return self._stray[:]

    def standard_error(self) -> list[str]:
        return self._stderr.decode(errors="replace").splitlines()

    def _send(self, message: BotMessage) -> None:
        self._outbox.put(json.dumps(message, separators=(",", ":")).encode() + b"\n")

    def _ask(self, message: BotMessage, seconds: float) -> BotMessage:
        self._send(message)
        turn, deadline = message.get("id"), time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            # Its children may keep the pipe open, so look at the process as well.
            exited = self._child.process.poll() is not None
            try:
                if (reply := self._answers.get(timeout=min(left, _POLL_SECONDS))) is not None:
                    return reply
            except Empty:
                if not exited:
                    continue
            with suppress(subprocess.TimeoutExpired):
                self._child.process.wait(EXIT_SECONDS)
            ending = self._child.ending()
            self._stop(0)
            if turn is None:
                raise self.failure(BotCrashed, "bot-crashed-at-hello", ending=ending)
            raise self.failure(BotCrashed, "bot-crashed-on-turn", turn=turn, ending=ending)
        self._stop(0)
        # Only the author of a program writes the answers, and so needs to hear their form.
        if turn is None:
            raise self.failure(
                BotTimedOut,
                "bot-silent-at-hello" if self._hosted else "program-silent-at-hello",
                seconds=seconds,
            )
        raise self.failure(
            BotTimedOut,
            "bot-silent-on-turn" if self._hosted else "program-silent-on-turn",
            turn=turn,
            seconds=seconds,
        )

    def _stop(self, grace: float) -> None:
        with self._stopping:
            self._outbox.put(None)
            if grace:
                self._threads[1].join(grace)  # wakes at once, where `wait` would poll
                try:
                    self._child.process.wait(0 if self._threads[1].is_alive() else grace)
                except subprocess.TimeoutExpired:
                    self.lingered = True
            self._child.kill()
            for thread in self._threads:
                thread.join(EXIT_SECONDS)

    def _write(self) -> None:
        assert self._child.process.stdin
        with suppress(OSError), self._child.process.stdin as pipe:
            while (line := self._outbox.get()) is not None:
                pipe.write(line)
                if self._outbox.empty():
                    pipe.flush()

    def _read(self) -> None:
        assert self._child.process.stdout
        with self._child.process.stdout as pipe:
            whole = True
            while line := pipe.readline(MAX_LINE):
                began, whole = whole, line.endswith(b"\n") or len(line) < MAX_LINE
                if not began or not line.strip():
                    continue
                if not (whole and self._heard(line)) and len(self._stray) < KEPT_STRAY_LINES:
                    self._stray.append(line[:400].decode(errors="replace").rstrip("\r\n"))
        self._answers.put(None)

    def _heard(self, line: bytes) -> bool:
        """Pass the line on if it is the awaited answer. False if it is no part of the protocol."""
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            return False
        if not isinstance(reply, dict):
            return False
        if awaited := self._awaited:
            key, value = awaited
            matches = reply.get(key) == value and not isinstance(reply[key], bool)
            if matches and (key == "type" or "play" in reply):
                self._awaited = None
                self._answers.put(reply)
                return True
        return False

    def _drain(self) -> None:
        pipe: Any = self._child.process.stderr
        with pipe:
            while chunk := pipe.read1(MAX_LINE):
                self._stderr = (self._stderr + chunk)[-KEPT_STDERR:]
