"""What a page may ask for once a table has ended: its record, and the evening's ledger."""

import base64
from contextlib import suppress

import trio

from spar_clients.session.settling import evening_so_far
from spar_clients.web.window import Parcel, Window, problem_of
from spar_node import Home
from spar_protocol import Result, SparError

MAX_RECORD = 32 * 2**20
"""Bytes. For a larger record the page is told where the file is."""


class Papers:
    """Those of the latest `result`."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.result: Result | None = None
        self._drawn_up: tuple[Result, Parcel] | None = None
        self._drawing = trio.Lock()

    async def send_record(self) -> None:
        if not (self.result and self.result.record):
            return
        path, table = trio.Path(self.result.record), self.result.table
        with suppress(OSError):
            if (await path.stat()).st_size <= MAX_RECORD:
                data = base64.b64encode(await path.read_bytes()).decode()
                record = {"table": table, "name": path.name, "base64": data}
                self._window.send({"type": "record", **record})
                return
        where = {"path": str(path)}
        self._window.send({"type": "error", "code": "record-stays-on-disk", "values": where})

    async def send_ledger(self) -> None:
        """A long evening's records take seconds to check, so that is done once for each result."""
        async with self._drawing:
            if not (result := self.result):
                return
            if not self._drawn_up or self._drawn_up[0] is not result:
                parcel = await trio.to_thread.run_sync(_ledger, result, abandon_on_cancel=True)
                self._drawn_up = result, parcel
            self._window.send(self._drawn_up[1])


def _ledger(result: Result) -> Parcel:
    try:
        found = evening_so_far(result.table, Home())
    except SparError as error:
        return {"type": "error", **problem_of(error)}
    ledger = found and {**found.ledger.to_json(), "skipped": len(found.skipped)}
    return {"type": "ledger", "ledger": ledger}
