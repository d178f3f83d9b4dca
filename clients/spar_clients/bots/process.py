"""A child process that dies with us, along with whatever it started."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from spar_protocol import BadInput, printable

# However we die, our end of the guard's input closes, and it kills its process group.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class Child:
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
            raise BadInput(
                f"cannot run '{printable(words[0])}': {error.strerror}. Give a program on the "
                "PATH or the path of an executable file, in quotes if it has spaces"
            ) from None

    def kill(self) -> None:
        self._kill_group()
        self.process.kill()
        self.process.wait()

    def _kill_group(self) -> None:
        guard, self._guard = self._guard, None
        if guard and sys.platform != "win32":
            with guard, suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)

    def ending(self) -> str:
        """How the process ended, in words."""
        status = self.process.poll()
        if status is None:
            return "it closed its standard output"
        if status < 0:
            with suppress(ValueError):
                return f"it was ended by {signal.Signals(-status).name}"
        return f"it exited with status {status}"
