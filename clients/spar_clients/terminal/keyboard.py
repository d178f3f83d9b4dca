"""Lines from standard input, without ever blocking the node."""

import codecs
import io
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import trio

MAX_LINE = 200
_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|O.)?")
_CTRL_D, _CTRL_U, _CTRL_W = "\x04", "\x15", "\x17"


class Keyboard:
    """Turns keys into lines.

    With `editing` we hold the half-typed line, not the terminal, so a redraw can restore it.
    """

    def __init__(self, editing: bool) -> None:
        self.editing = editing
        self.typed = ""
        self.ended = False
        self._after_return = False

    def feed(self, keys: str) -> Iterator[str]:
        """The lines that these keys complete."""
        for key in _ESCAPES.sub("", keys) if self.editing else keys:
            second_half, self._after_return = self._after_return and key == "\n", key == "\r"
            if second_half:
                continue
            if key in "\r\n":
                line, self.typed = self.typed, ""
                yield line
            elif self.editing and (key < " " or key == "\x7f"):
                self._edit(key)
                if self.ended:
                    return
            elif len(self.typed) < MAX_LINE and key != "\ufeff":
                self.typed += key

    def _edit(self, key: str) -> None:
        if key in "\x7f\b":
            self.typed = self.typed[:-1]
        elif key == _CTRL_U:
            self.typed = ""
        elif key == _CTRL_W:
            self.typed = re.sub(r"\S* *$", "", self.typed, count=1)
        elif key == _CTRL_D and not self.typed:
            self.ended = True

    async def read(
        self, on_line: Callable[[str], Awaitable[None]], on_keys: Callable[[], None]
    ) -> None:
        """Until the input ends. Reads no further while `on_line` is busy."""
        if sys.stdin is None:
            return
        # Unbuffered: a thread left waiting in a buffered read holds a lock that exit needs.
        source = io.FileIO(sys.stdin.fileno(), closefd=False)
        if sys.platform == "win32":
            source = getattr(sys.stdin.buffer, "raw", source)  # reads the console as Unicode
        decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        while not self.ended:
            chunk: bytes | None = b""
            with suppress(OSError):  # a terminal that has hung up
                chunk = await _read_some(source)
            if chunk is None:  # another program left the terminal non-blocking
                await trio.sleep(0.05)
                continue
            self.ended = not chunk
            keys = decoder.decode(chunk)
            if self.ended and self.typed and not self.editing:
                keys += "\n"  # a script's last line may lack one
            for line in self.feed(keys):
                await on_line(line)
            on_keys()


async def _read_some(source: io.FileIO) -> bytes | None:
    if sys.platform == "linux":
        # A thread left waiting could take the keys of whatever is next given this descriptor.
        with suppress(PermissionError):  # a plain file cannot be waited for, and need not be
            await trio.lowlevel.wait_readable(source)
    return await trio.to_thread.run_sync(source.read, 1024, abandon_on_cancel=True)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def can_edit() -> bool:
    return sys.platform != "win32" and is_interactive()


@contextmanager
def key_by_key() -> Iterator[None]:
    """Take keys as they are pressed, unechoed. Ctrl-C still interrupts."""
    if sys.platform == "win32":
        raise NotImplementedError("Windows edits the line itself; see can_edit")
    import termios

    terminal = sys.stdin.fileno()
    before, mode = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
    # Ctrl-S and Ctrl-Z are off: either would freeze this node, and with it everyone's table.
    mode[0] &= ~termios.IXON
    mode[6][termios.VSUSP] = b"\xff" if sys.platform == "darwin" else b"\0"
    mode[3] &= ~(termios.ECHO | termios.ICANON)
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
    termios.tcsetattr(terminal, termios.TCSANOW, mode)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSANOW, before)
