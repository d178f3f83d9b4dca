"""Editing the line at the prompt, with prompt_toolkit's keys and commands.

Its own prompt is not used: that needs asyncio and the whole terminal, and the table is drawn there.
"""

from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.input import DummyInput
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.named_commands import get_by_name
from prompt_toolkit.key_binding.key_processor import KeyProcessor
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

# By readline's names. Completion and search would need asyncio, and history could repeat a yes.
_COMMANDS = {
    "backward-char": ("left", "c-b"),
    "forward-char": ("right", "c-f"),
    "backward-word": ("c-left", "escape,left", "escape,b"),
    "forward-word": ("c-right", "escape,right", "escape,f"),
    "beginning-of-line": ("home", "c-a"),
    "end-of-line": ("end", "c-e"),
    "backward-delete-char": ("backspace",),
    "delete-char": ("delete",),
    "unix-word-rubout": ("c-w", "escape,backspace"),
    "unix-line-discard": ("c-u",),
    "kill-line": ("c-k",),
}


class LineEditor:
    """Keys in, finished lines out. It never touches the terminal."""

    def __init__(self, longest: int) -> None:
        self.buffer = Buffer()
        self.ended = False
        self._longest = longest
        self._lines: list[str] = []
        layout = Layout(Window(BufferControl(self.buffer)))
        self._app = Application[None](layout, input=DummyInput(), output=DummyOutput())
        # Documented, though not annotated. With a timeout the keys would need asyncio.
        self._app.timeoutlen = None  # type: ignore[assignment]
        bindings = KeyBindings()
        for command, spellings in _COMMANDS.items():
            for keys in spellings:
                bindings.add(*keys.split(","))(get_by_name(command))
        bindings.add("c-j")(self._enter)
        bindings.add("c-d")(self._delete_or_end)
        bindings.add(Keys.Any)(self._insert)
        self._processor = KeyProcessor(bindings)
        self._parser = Vt100Parser(self._processor.feed)

    def feed(self, keys: str) -> list[str]:
        """The lines that these keys complete. Enter must come as a line feed."""
        self._lines = []
        with set_app(self._app):
            self._parser.feed(keys)
            self._processor.process_keys()
        return self._lines

    def _insert(self, event: KeyPressEvent) -> None:
        is_text = not isinstance(event.key_sequence[0].key, Keys)
        if is_text and len(self.buffer.text) < self._longest:
            self.buffer.insert_text(event.data)

    def _enter(self, _: KeyPressEvent) -> None:
        if not self.ended:
            self._lines.append(self.buffer.text)
        self.buffer.reset()

    def _delete_or_end(self, _: KeyPressEvent) -> None:
        self.ended |= not self.buffer.text
        self.buffer.delete()
