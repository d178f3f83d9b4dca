"""Stands in for this machine's interfaces. All that it does is really on loopback."""

import socket
from types import SimpleNamespace

import trio
from ifaddr import IP, Adapter

from spar_node.net.addresses import is_loopback
from spar_node.net.door import Door


class Machine:
    def __init__(self, monkeypatch):
        self.descriptions, self.tentative = {}, set()
        self.dialled = []
        self._hosts, self._down, self._indexes, self._calls, self._bound = {}, set(), {}, [], {}
        self._listen, self._dial = socket.create_server, trio.open_tcp_stream
        make_door = Door.__init__

        def door(door, listener, page=None):
            make_door(door, listener, page)
            door.bound = door.bound._replace(host=self._bound[door.bound.port])

        monkeypatch.setattr(Door, "__init__", door)
        monkeypatch.setattr("socket.has_dualstack_ipv6", lambda: True)
        monkeypatch.setattr("socket.create_server", self._create_server)
        monkeypatch.setattr("trio.open_tcp_stream", self._open_tcp_stream)
        monkeypatch.setattr("ifaddr.get_adapters", self._adapters)
        monkeypatch.setattr("psutil.net_if_stats", self._states)
        monkeypatch.setattr(
            "spar_node.net.interfaces._is_tentative", lambda host, _: host in self.tentative
        )
        self.connect({})

    def connect(self, interfaces, down=()):
        """From now on the machine has only these. Calls to an address that has gone break."""
        hosts = {name: hosts.split() for name, hosts in interfaces.items()}
        self._hosts, self._down = {"lo": ["127.0.0.1", "::1"], **hosts}, set(down)
        for name in self._hosts:
            self._indexes.setdefault(name, len(self._indexes) + 1)
        for host, stream in self._calls:
            if not self._reaches(host):
                stream.socket.close()

    def _adapters(self):
        def ip(name, host):
            return IP((host, 0, self._indexes[name]) if ":" in host else host, 24, name)

        return [
            Adapter(
                name,
                self.descriptions.get(name, name),
                [ip(name, host) for host in hosts],
                self._indexes[name],
            )
            for name, hosts in self._hosts.items()
        ]

    def _states(self):
        return {name: SimpleNamespace(isup=name not in self._down) for name in self._hosts}

    def _reaches(self, host):
        return is_loopback(host) or any(
            host == (f"{own}%{self._indexes[name]}" if own.startswith("fe80") else own)
            for name, hosts in self._hosts.items()
            for own in hosts
            if name not in self._down
        )

    def _create_server(self, address, **_):
        listener = self._listen(("127.0.0.1", address[1]))
        self._bound[listener.getsockname()[1]] = address[0]
        return listener

    async def _open_tcp_stream(self, host, port):
        self.dialled.append(host)
        if not self._reaches(host):
            raise OSError("no route")
        self._calls.append((host, stream := await self._dial("127.0.0.1", port)))
        return stream
