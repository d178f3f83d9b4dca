"""Stands in for zeroconf, so that no test here sends multicast."""

from types import SimpleNamespace


class Airwaves:
    def __init__(self):
        self.services = {}
        self.interfaces = []
        """What each Zeroconf was asked to use."""
        self.deaf = False
        self._listeners = []

    def add(self, info):
        self.services[info.name] = info
        for listener in list(self._listeners):
            listener(name=info.name)

    def zeroconf(self, interfaces, ip_version):
        self.interfaces.append(interfaces)
        own = []

        def register(info, cooperating_responders):
            own.append(info.name)
            self.add(info)

        return SimpleNamespace(
            register_service=register,
            get_service_info=lambda _, name, *more: self.services.get(name),
            close=lambda: [self.services.pop(name) for name in own],
        )

    def browser(self, zeroconf, kind, handlers, question_type):
        def hear(name):
            if not self.deaf:
                handlers[0](name=name)

        self._listeners.append(hear)
        for name in list(self.services):
            hear(name)
        return SimpleNamespace(cancel=lambda: self._listeners.remove(hear))
