"""Our end of `forking`: one server for this process, started when it is first needed."""

import atexit
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

from spar_clients.bots.forking import NUMBER

CAN_FORK = sys.platform == "linux"  # elsewhere the system's libraries do not survive a fork
ANSWER_SECONDS = 30


class Forked:
    """As much of `subprocess.Popen` as a bot's process needs."""

    def __init__(self, requests: socket.socket, request: bytes) -> None:
        self.returncode: int | None = None
        their_stdin, stdin = os.pipe()
        stdout, their_stdout = os.pipe()
        stderr, their_stderr = os.pipe()
        report, their_report = os.pipe()
        theirs = [their_stdin, their_stdout, their_stderr, their_report]
        self.stdin = open(stdin, "wb")  # noqa: SIM115
        self.stdout, self.stderr = open(stdout, "rb"), open(stderr, "rb")  # noqa: SIM115
        self._report = open(report, "rb", buffering=0)  # noqa: SIM115
        try:
            try:
                socket.send_fds(requests, [request], theirs)
            finally:
                for descriptor in theirs:
                    os.close(descriptor)
            if (pid := self._reported(ANSWER_SECONDS)) is None or pid < 0:
                raise BrokenPipeError
        except BaseException:
            for pipe in (self.stdin, self.stdout, self.stderr, self._report):
                pipe.close()
            raise
        self.pid = pid

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout: float = ANSWER_SECONDS) -> int:
        if self.returncode is None:
            if (status := self._reported(timeout)) is None:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            self.returncode = status
            self._report.close()
        return self.returncode

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def _reported(self, seconds: float) -> int | None:
        """The server's next number. If the server has died, its child counts as killed."""
        poller = select.poll()
        poller.register(self._report, select.POLLIN)
        if not poller.poll(1000 * seconds):
            return None
        data = self._report.read(NUMBER.size)
        return NUMBER.unpack(data)[0] if data else -signal.SIGKILL


class ForkServer:
    """Starts again if it has died, or if we have changed what a new process would inherit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # a Dask worker plays in several threads
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._retired: list[subprocess.Popen[bytes]] = []
        self._inherited: object = None
        atexit.register(self._stop)

    def fork(self, path: str, name: str, group: int | None) -> Forked:
        request = b"\0".join(map(os.fsencode, (str(group or 0), path, name)))
        with self._lock:
            inherited = os.getpid(), os.stat(".").st_ino, dict(os.environ)
            if self._running and inherited == self._inherited:
                with suppress(ConnectionError):
                    return Forked(self._running[1], request)
            self._inherited = inherited
            return Forked(self._start(), request)

    def _start(self) -> socket.socket:
        self._stop()
        self._retired = [server for server in self._retired if server.poll() is None]
        requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        command = (sys.executable, "-P", "-m", "spar_clients.bots.forking")
        nowhere = subprocess.DEVNULL
        with theirs:  # it has a process group of its own, since Ctrl-C is ours to report
            server = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=nowhere, stderr=nowhere, process_group=0
            )
        self._running = server, requests
        return requests

    def _stop(self) -> None:
        if self._running:
            (server, requests), self._running = self._running, None
            requests.close()
            with suppress(subprocess.TimeoutExpired):  # it stays while any child of its does
                server.wait(0.1)
            if server.returncode is None:
                self._retired.append(server)


fork_server = ForkServer()
