"""The errors that input can cause. Each message is one line, fit to show to a person."""


class SparError(Exception):
    """Base of every error that Spar raises on purpose."""


class BadInput(SparError):
    """Something a person typed or wrote cannot be used."""


class Malformed(SparError):
    """Bytes from a peer or a file are not what the specification allows."""


class IllegalPlay(SparError):
    """A deal or a card breaks the rules. `code` is `bad-deal`, `not-held` or `revoke`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])
