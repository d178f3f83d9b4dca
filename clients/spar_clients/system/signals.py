"""Every signal that asks us to stop becomes one `KeyboardInterrupt`, raised where that is safe.

So `with` and `finally` do the cleaning up: the terminal, children and temporary folders. It is not
safe in the places that `_is_delicate` names; nor in a trio task, except at a checkpoint; nor during
the cleaning up itself, and a hangup or `timeout` sends two signals.
"""

import _thread
import os
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, TypeVar

GRACE = 3
"""Seconds after the first signal, from which another ends the process at once."""
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
_RETRY = 0.02
T = TypeVar("T")


class Interruption:
    """There is one, `interruption`. It does nothing outside `caught`."""

    def __init__(self) -> None:
        self.cause: signal.Signals | None = None
        """The first signal that came."""
        self.loop_is_running = False
        self._is_caught = self._is_delivered = False
        self._since = 0.0
        self._deliver: Any = signal.default_int_handler
        self._restore_terminal: Callable[[], None] = lambda: None

    @property
    def status(self) -> int:
        """What a shell would report, had the signal killed us."""
        return 128 + (self.cause or signal.SIGINT)

    @contextmanager
    def caught(self) -> Iterator[None]:
        self._is_caught = True
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._handle)
        sys.unraisablehook = self._unraisable
        self._restore_terminal = _terminal_as_it_is()
        try:
            yield
        finally:
            self._is_delivered = True  # there is nothing left to interrupt
        if self.cause:  # it may have been put off until now
            raise KeyboardInterrupt

    def stop_retrying(self) -> None:
        """An error has ended the command. A signal that was put off would cut its report short."""
        self._is_delivered |= self.cause is not None

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if self.cause is None:
            self.cause, self._since = signal.Signals(number), time.monotonic()
        elif time.monotonic() - self._since > GRACE and self._is_delivered:
            self._restore_terminal()
            os._exit(self.status)
        if self._is_delivered:
            return
        if _is_delicate(frame) and time.monotonic() - self._since < GRACE:
            _again_soon(number)
        else:
            self._is_delivered = True
            self._deliver(signal.SIGINT, frame)

    def _unraisable(self, lost: Any) -> None:
        """Python ignores what is raised in a `__del__`, or in a weak reference's callback."""
        if self.cause and isinstance(lost.exc_value, KeyboardInterrupt):
            _again_soon(self.cause)
            self._is_delivered = False
        elif not self.cause:  # an interruption leaves objects half made
            sys.__unraisablehook__(lost)

    def run_async(self, function: Callable[..., Awaitable[T]], *arguments: object) -> T:
        """`trio.run`, for a command."""
        import trio

        if not self._is_caught:
            return trio.run(function, *arguments, restrict_keyboard_interrupt_to_checkpoints=True)
        ours = signal.getsignal(signal.SIGINT)

        async def main() -> T:
            self._deliver = signal.signal(signal.SIGINT, ours)
            return await function(*arguments)

        # Only trio's own handler can wait for a checkpoint, and it replaces only Python's.
        try:
            self.loop_is_running = True
            signal.signal(signal.SIGINT, signal.default_int_handler)
            return trio.run(main, restrict_keyboard_interrupt_to_checkpoints=True)
        finally:
            self._deliver, self.loop_is_running = signal.default_int_handler, False
            signal.signal(signal.SIGINT, ours)


interruption = Interruption()
run_async = interruption.run_async


def _is_delicate(frame: FrameType | None) -> bool:
    """An import may swallow the error or change it. The others would leave a child or a folder."""
    while frame:
        code, frame = frame.f_code, frame.f_back
        if code.co_filename.startswith("<frozen importlib"):
            return True
        if code.co_qualname.startswith(("Popen.__init__", "TemporaryDirectory.")):
            return True
    return False


def _again_soon(number: int) -> None:
    main_thread = _thread.get_ident()

    def send() -> None:
        time.sleep(_RETRY)
        if sys.platform == "win32":
            signal.raise_signal(number)
        else:
            signal.pthread_kill(main_thread, number)

    _thread.start_new_thread(send, ())  # `threading` takes locks that we may have interrupted


def _terminal_as_it_is() -> Callable[[], None]:
    """Gives a function that puts it back."""
    if sys.platform == "win32" or not os.isatty(0):
        return lambda: None
    import termios

    before = termios.tcgetattr(0)

    def restore() -> None:
        with suppress(termios.error):
            if termios.tcgetattr(0) != before:  # a background job that sets it is suspended
                termios.tcsetattr(0, termios.TCSANOW, before)

    return restore
