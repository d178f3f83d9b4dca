"""A Dask cluster as an executor."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from spar_clients.text.errors import bad_input
from spar_protocol import BadInput

CONNECT_SECONDS = 10
IDLE_SECONDS = 60
"""How long a cluster may be without a worker, or its scheduler silent, in the middle of play."""
WATCH_SECONDS = 1.0
T = TypeVar("T")


class _Cluster(Executor):
    """Dask's own executor waits for ever once the scheduler or the last worker has gone."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._waiting: dict[Future[Any], Any] = {}
        self._lost = False
        self._leaving = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        ours: Future[T] = Future()
        try:
            self._waiting[ours] = theirs = self._client.submit(fn, *args, pure=False, **kwargs)
            theirs.add_done_callback(lambda _: self._pass_on(theirs, ours))
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            self._lost = True
        if self._lost:
            self._fail(ours, self._loss())
        return ours

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._leaving.set()

    def _pass_on(self, theirs: Any, ours: Future[Any]) -> None:
        try:
            result = theirs.result(IDLE_SECONDS)
        except BaseException as error:
            # Any error but the work's own means that the result could not be fetched.
            self._fail(ours, error if theirs.status == "error" else self._loss())
        else:
            self._waiting.pop(ours, None)
            with suppress(InvalidStateError):
                ours.set_result(result)

    def _fail(self, ours: Future[Any], error: BaseException) -> None:
        self._waiting.pop(ours, None)
        with suppress(InvalidStateError):
            ours.set_exception(error)

    def _loss(self) -> BadInput:
        return bad_input("cluster-lost", address=self._address)

    def _watch(self) -> None:
        last_seen = time.monotonic()
        while self._client.status == "running" and time.monotonic() - last_seen < IDLE_SECONDS:
            if self._leaving.wait(WATCH_SECONDS):
                return
            with suppress(Exception):  # whatever the cause, no worker was seen
                if self._client.sync(self._client.scheduler.ncores, callback_timeout=IDLE_SECONDS):
                    last_seen = time.monotonic()
        self._lost = True
        for ours in list(self._waiting):
            self._fail(ours, self._loss())


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise bad_input("dask-missing") from None

    dask: Any = distributed
    try:
        # A Client that fails on a misspelt address hangs later, in its finaliser.
        host, port = dask.comm.get_address_host_port(address)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not host or not 0 < port < 65536:
        raise bad_input("bad-scheduler-address", address=address)
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise bad_input("no-scheduler", address=address, reason=str(error)) from None
    with _quiet_logs(), client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise bad_input("no-workers", address=address) from None
        try:
            with _Cluster(client, address) as executor:
                yield executor
        except (ImportError, dask.KilledWorker) as error:
            raise bad_input("cluster-failed", reason=str(error)) from None


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs a traceback for each thing that a lost scheduler interrupts."""
    names = ("distributed", "distributed.client", "tornado", "asyncio")
    loggers = [logging.getLogger(name) for name in names]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    yield  # after an error they stay quiet, since Dask's threads go on until we exit
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)
