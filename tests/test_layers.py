"""Imports only point down, and the public surface is exactly what is written here."""

import ast
import dataclasses
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import spar_clients
import spar_node
import spar_protocol
from spar_clients.cli import build

ROOT = Path(__file__).parents[1]
PURE = {
    *("collections", "contextlib", "dataclasses", "difflib", "functools", "hashlib", "hmac"),
    *("ipaddress", "itertools", "re", "types", "typing", "unicodedata"),
    *("btclib_secp256k1", "cryptography", "msgpack", "spar_protocol"),
}

# Members of public classes that the packages share, and that docs/scripting.md leaves out.
INTERNAL = {
    *(f"spar_protocol.Hand.{name}" for name in ("held", "lay", "led")),
    *(f"spar_protocol.Rules.{name}" for name in ("pack_mask", "step", "check_seats")),
}


def sources(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    return [(path, ast.parse(path.read_text("utf-8"))) for path in paths]


def imports(tree):
    """Those that run: a `TYPE_CHECKING` block only names types."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield from imports(node)


def loaded_by(statement):
    script = f"{statement}; import sys; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return {name.split(".")[0] for name in done.stdout.split()}


def test_the_protocol_has_no_io_clock_trio_or_randomness():
    for path, tree in sources("protocol"):
        assert {name.split(".")[0] for name in imports(tree)} <= PURE, path
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        assert not used & {"open", "print", "input", "__import__"}, path


def test_the_rules_load_no_cryptography():
    loaded = loaded_by("import spar_protocol, spar_protocol.rules.sampling")
    assert not loaded & {"cryptography", "btclib_secp256k1", "msgpack", "hmac", "trio"}


def test_the_node_knows_nothing_of_its_clients():
    for path, tree in sources("node"):
        assert not any(name.startswith("spar_clients") for name in imports(tree)), path


def test_clients_keep_to_the_nodes_interface():
    for path, tree in sources("clients"):
        allowed = (
            {"spar_node", "spar_node.testing"} if "conformance" in path.parts else {"spar_node"}
        )
        assert {name for name in imports(tree) if name.startswith("spar_node")} <= allowed, path


def test_help_loads_nothing_heavy():
    loaded = loaded_by("from spar_clients.cli import run; run(['--help'])")
    assert not loaded & {"trio", "rich", "cryptography", "zeroconf", "spar_node"}


def surface():
    """Every public name, with its parameters or fields, and every command with its options."""

    def parameters(function):
        return [
            ("*" if each.kind == each.KEYWORD_ONLY else "")
            + name
            + "?" * (each.default is not each.empty)
            for name, each in inspect.signature(function).parameters.items()
        ]

    found = {}
    for package in (spar_protocol, spar_node, spar_clients):
        for name in package.__all__:
            thing, label = getattr(package, name), f"{package.__name__}.{name}"
            found[label] = parameters(thing) if inspect.isfunction(thing) else []
            if not inspect.isclass(thing):
                continue
            if dataclasses.is_dataclass(thing):
                found[label] = [field.name for field in dataclasses.fields(thing)]
            for base in (base for base in thing.__mro__ if base.__module__.startswith("spar_")):
                for member in vars(base):
                    value = getattr(thing, member)
                    own_init = member == "__init__" and not dataclasses.is_dataclass(thing)
                    if (own_init or not member.startswith("_")) and member not in found[label]:
                        callable_ = inspect.isfunction(value) or inspect.ismethod(value)
                        found[f"{label}.{member}"] = parameters(value) if callable_ else []

    def commands(command, path):
        found[path] = sorted(option for each in command.params for option in each.opts)
        for name, inner in getattr(command, "commands", {}).items():
            commands(inner, f"{path} {name}")

    commands(typer.main.get_command(build()), "spar")
    return {name: value for name, value in found.items() if name not in INTERNAL}


def test_the_public_surface_is_the_released_one():
    """Add to public.json on purpose. Nothing may ever leave it."""
    assert surface() == json.loads((ROOT / "tests/fixtures/public.json").read_text())


@pytest.mark.parametrize("command", [name for name in surface() if name.startswith("spar ")])
def test_every_command_takes_json(command):
    assert command == "spar bot" or "--json" in surface()[command]
