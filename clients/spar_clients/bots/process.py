"""A child process that dies with us, along with whatever it started."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from spar_clients.text.errors import bad_input, failure
from spar_protocol import SparError

# However we die, our end of the guard's input closes, and it kills its process group.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class Child:
    """A bot's process, in a process group that a guard kills when we end."""

    def __init__(self, words: Sequence[str]) -> None:
        self._guard: subprocess.Popen[bytes] | None = None
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        if sys.platform != "win32":
            with suppress(FileNotFoundError):  # with no shell, do as on Windows
                self._guard = subprocess.Popen(
                    _GUARD, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
                )
        try:
            self.process = subprocess.Popen(
                words,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                process_group=self._guard.pid if self._guard else None,
            )
        except OSError as error:
            self._kill_group()
            raise bad_input("cannot-run-bot", program=words[0], reason=error.strerror) from None

    def kill(self) -> None:
        self._kill_group()
        self.process.kill()
        self.process.wait()

    def _kill_group(self) -> None:
        guard, self._guard = self._guard, None
        if guard and sys.platform != "win32":
            with guard, suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)

    def ending(self) -> SparError:
        """How the process ended, as the cause of a bot's failure."""
        status = self.process.poll()
        if status is None:
            return failure(SparError, "bot-closed-its-output")
        with suppress(ValueError):  # a status that is not negative names no signal
            return failure(SparError, "bot-ended-by-signal", signal=signal.Signals(-status).name)
        return failure(SparError, "bot-exited", status=status)
