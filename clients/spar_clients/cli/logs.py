"""`SPAR_LOG`: Spar's own log records on standard error."""

import logging

from spar_clients.terminal.output import warn
from spar_clients.text.errors import bad_input
from spar_protocol import printable

LEVELS = ("debug", "info", "warning")
LOGGERS = ("spar_protocol", "spar_node", "spar_clients")
_MAX_LINE = 2000


class _StandardError(logging.Handler):
    """Looks up `sys.stderr` for each line: a table drawn in place swaps it, to print above."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            warn(printable(self.format(record), _MAX_LINE))
        except Exception:
            self.handleError(record)


_ON = _StandardError()
_ON.setFormatter(
    logging.Formatter("%(asctime)s.%(msecs)03d %(levelname)s %(name)s: %(message)s", "%H:%M:%S")
)
# With no handler at all, Python itself would print warnings.
_OFF = logging.NullHandler()


def start(setting: str) -> None:
    """An empty setting means off."""
    level = setting.strip().lower()
    if level and level not in LEVELS:
        raise bad_input("bad-log-level", levels=LEVELS, given=setting)
    for logger in map(logging.getLogger, LOGGERS):
        logger.setLevel(level.upper() or logging.NOTSET)
        logger.removeHandler(_ON)
        logger.addHandler(_ON if level else _OFF)
