"""What `spar doctor` says."""

from collections.abc import Sequence

from spar_clients.text.catalogue import N_, _, translated

# By a check's name in JSON, which stays English: its label, and what to do if it fails.
_CHECKS = {
    "data folder": (
        N_("data folder"),
        N_("Free some space, mend the folder's permissions, or set SPAR_HOME to another."),
    ),
    "interfaces": (
        N_("interfaces"),
        N_("Connect to the same Wi-Fi or cable network as your friends."),
    ),
    "multicast": (
        N_("multicast"),
        N_("Allow UDP port 5353 in this machine's firewall, or join with --at."),
    ),
}
_DOUBTS = {
    "down": N_("{address} (down)"),
    "virtual": N_("{address} (virtual)"),
    "link-local": N_("{address} (link-local)"),
}


def advice(name: str) -> str:
    return translated(_CHECKS[name][1])


def data_folder(path: str, key: str) -> str:
    return _("{path}, with your key {key}", path=path, key=key)


def address(interface: str, host: str, doubt: str | None) -> str:
    both = f"{interface} {host}"
    return translated(_DOUBTS[doubt]).format(address=both) if doubt else both


def interfaces(addresses: Sequence[str]) -> str:
    return ", ".join(addresses) or _("none but loopback")


def multicast(working: Sequence[str]) -> str:
    if not working:
        return _("works on no interface")
    return _("works on {interfaces}", interfaces=", ".join(working))


def check(name: str, ok: bool, found: str, advice: str) -> str:
    mark = _("ok") if ok else _("FAIL")
    line = _(
        "{mark:4}  {check}: {found}", mark=mark, check=translated(_CHECKS[name][0]), found=found
    )
    return line if ok else f"{line}\n      {advice}"


def elsewhere() -> str:
    steps = [
        _("Join with --at and the address on the opener's screen; that needs no multicast."),
        _("If that fails too, let Spar through the opener's firewall, and switch off any VPN."),
        _("Guest and public Wi-Fi often keeps devices apart. Share a phone's hotspot instead."),
    ]
    heading = _("This machine cannot see what the network does. If tables still cannot be found:")
    return "\n".join(["", heading, *(f"- {step}" for step in steps)])
