"""Where batches are played: in worker processes here, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from spar_clients.text.errors import bad_input

MAX_JOBS = 61  # the most that Windows allows a pool
CONNECT_SECONDS = 10
T = TypeVar("T")


def usable_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MAX_JOBS)
    return min(os.cpu_count() or 1, MAX_JOBS)


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if sys.platform == "win32":
            return super().submit(fn, *args, **kwargs)
        # A worker started here inherits the mask, so Ctrl-C cannot catch it half loaded.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def processes(jobs: int) -> Iterator[Executor]:
    """A pool whose workers stop at once when we leave it, and also if we are killed."""
    context = multiprocessing.get_context("spawn")  # forking a process with threads is unsafe
    lifeline, our_end = context.Pipe(duplex=False)
    pool = _Pool(jobs, context, _hold, (lifeline,))
    with lifeline, pool, our_end:
        yield pool


def _hold(lifeline: Any) -> None:
    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=exit_when_cut, daemon=True).start()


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
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise bad_input("no-workers", address=address) from None
        try:
            yield client.get_executor(pure=False)
        except (ImportError, dask.KilledWorker) as error:
            raise bad_input("cluster-failed", reason=str(error)) from None
