"""Stands in for zeroconf, so that no test here sends multicast."""

from types import SimpleNamespace


class Airwaves:
    def __init__(self, monkeypatch):
        self.services = {}
        self.announced_on = {}
        """The addresses last announced, by the address or index that they were sent from."""
        self.deaf = False
        self.look_ups_lost = 0
        self._listeners = []
        monkeypatch.setattr("zeroconf.Zeroconf", self.zeroconf)
        monkeypatch.setattr("zeroconf.ServiceBrowser", self.browser)

    def add(self, info):
        self.services[info.name] = info
        for listener in list(self._listeners):
            listener(name=info.name)

    def zeroconf(self, interfaces, ip_version):
        own = []

        def register(info, cooperating_responders):
            own.append(info.name)
            self.announced_on |= dict.fromkeys(interfaces, info.parsed_addresses())
            self.add(info)

        def look_up(kind, name, timeout, question_type):
            self.look_ups_lost -= 1
            return self.services.get(name) if self.look_ups_lost < 0 else None

        return SimpleNamespace(
            register_service=register,
            get_service_info=look_up,
            close=lambda: [self.services.pop(name, None) for name in own],
        )

    def browser(self, zeroconf, kind, handlers, question_type):
        def hear(name):
            if not self.deaf:
                handlers[0](name=name)

        self._listeners.append(hear)
        for name in list(self.services):
            hear(name)
        return SimpleNamespace(cancel=lambda: self._listeners.remove(hear))
