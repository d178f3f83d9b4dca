"""What docs/architecture.md says about layers."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PURE = {
    *("collections", "contextlib", "dataclasses", "difflib", "functools", "hashlib", "hmac"),
    *("ipaddress", "itertools", "re", "types", "typing", "unicodedata"),
    *("btclib_secp256k1", "cryptography", "msgpack", "spar_protocol"),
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
