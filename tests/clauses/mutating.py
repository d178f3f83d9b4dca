"""Takes one check out of our Python code as it loads. The files are not touched.

No mutant names a file, so code may move freely. `Without` finds a check by its code or fault,
`Assuming` a condition by what it reads, `Wrapped` a function by its name, and `Replacing` a piece
of a definition by its text. Each fails unless it finds exactly one.
"""

import ast
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch


def statements(node, scope=()):
    """Every statement, with the names of the classes and functions that it is or stands in."""
    for child in ast.iter_child_nodes(node):
        named = isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        inner = (*scope, child.name) if named else scope
        if isinstance(child, ast.stmt):
            yield child, inner
        if not isinstance(child, ast.expr):
            yield from statements(child, inner)


def codes_of(statement):
    """The code of a `raise Error(code=...)`, or the fault of a `require(condition, ...)`."""
    match statement:
        case (
            ast.Raise(exc=ast.Call(keywords=[ast.keyword(arg="code", value=code), *_]))
            | ast.Expr(value=ast.Call(func=ast.Name(id="require"), args=[_, code]))
        ):
            choices = (code.body, code.orelse) if isinstance(code, ast.IfExp) else (code,)
            return {each.value for each in choices if isinstance(each, ast.Constant)}
    return set()


@dataclass(frozen=True)
class Without:
    """Removes the `raise` with this code, or the `require` with this fault."""

    name: str
    within: str | None = None
    """Where there are several: the class or function that holds it."""
    reading: str | None = None
    """Or a variable or attribute that its condition reads."""

    def matches(self, statement, scope):
        if self.name not in codes_of(statement) or self.within not in (None, *scope):
            return False
        read = [getattr(n, "id", None) or getattr(n, "attr", None) for n in ast.walk(statement)]
        return self.reading is None or self.reading in read

    def edit(self, tree):
        [check] = [each for each, scope in statements(tree) if self.matches(each, scope)]
        return swapped(tree, check, ast.Pass())

    def patch(self, module):
        pass


@dataclass(frozen=True)
class Wrapped:
    """Calls `wrapper(real, *arguments)` in place of a `function` or a `Class.method`."""

    target: str
    wrapper: Callable

    @property
    def name(self):
        return self.target.split(".")[-1]

    def matches(self, statement, scope):
        is_function = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef)
        return is_function and ".".join(scope) == self.target

    def edit(self, tree):
        return tree

    def patch(self, module):
        """Runs as the module loads, before any other can import the real function from it."""
        owner = getattr(module, self.target.split(".")[0]) if "." in self.target else module
        real = getattr(owner, self.name)
        setattr(owner, self.name, lambda *args, **named: self.wrapper(real, *args, **named))


@dataclass(frozen=True)
class Assuming(Wrapped):
    """In a function, puts `value` for the shortest condition that reads all of `words`."""

    wrapper: None = field(default=None, init=False)
    words: str
    value: object

    def _shortest(self, function):
        fitting = [c for c in conditions(function) if set(self.words.split()) <= set(words_of(c))]
        shortest = min((len(words_of(each)) for each in fitting), default=0)
        return [each for each in fitting if len(words_of(each)) == shortest]

    def matches(self, statement, scope):
        return super().matches(statement, scope) and len(self._shortest(statement)) == 1

    def edit(self, tree):
        [function] = [each for each, scope in statements(tree) if self.matches(each, scope)]
        [condition] = self._shortest(function)
        return swapped(tree, condition, ast.Constant(self.value))

    def patch(self, module):
        pass


@dataclass(frozen=True)
class Replacing:
    """In a function, a class or a module's constant, puts `new` for `old`.

    Both are written as `ast.unparse` would: with single quotes, and each statement on one line.
    """

    target: str
    old: str
    new: str

    @property
    def name(self):
        return self.target.split(".")[-1]

    def matches(self, statement, scope):
        match statement:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                path = scope
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                path = (*scope, name)
            case _:
                return False
        return ".".join(path) == self.target and ast.unparse(statement).count(self.old) == 1

    def edit(self, tree):
        [old] = [each for each, scope in statements(tree) if self.matches(each, scope)]
        [new] = ast.parse(ast.unparse(old).replace(self.old, self.new)).body
        return swapped(tree, old, new)

    def patch(self, module):
        pass


def skipped(target):
    return Wrapped(target, lambda *_: None)


def inside(target, callee, wrapper):
    """Wraps the function `callee` only while `target` runs."""

    def run(real, *args):
        with patch.dict(real.__globals__, {callee: partial(wrapper, real.__globals__[callee])}):
            return real(*args)

    return Wrapped(target, run)


def equations(target, keep):
    """A verifier that checks only `keep(equations)`."""
    return inside(target, "all_vanish", lambda real, sums, entropy: real(keep(sums), entropy))


def trusting(target, part):
    """A method of the Log that does not authenticate `part(its argument)`."""

    def add(real, log, item):
        check = log.terms.authenticate
        lax = staticmethod(lambda signed: signed is part(item) or check(signed))
        with patch.object(type(log.terms), "authenticate", lax):
            return real(log, item)

    return Wrapped(target, add)


def conditions(function):
    for node in ast.walk(function):
        match node:
            case ast.BoolOp(values=parts):
                yield from parts
            case ast.If(test=part) | ast.IfExp(test=part) | ast.match_case(guard=part) if part:
                yield part
            case ast.Return(value=part) if part:
                yield part


def words_of(node):
    return re.findall(r"\w+|==", ast.unparse(node))


def swapped(tree, old, new):
    class Swapper(ast.NodeTransformer):
        def visit(self, node):
            return ast.copy_location(new, node) if node is old else super().visit(node)

    return Swapper().visit(tree)


@cache
def sources():
    """The node's files, and those that answer `judge`."""
    protocol, node, clients = (
        Path(find_spec(f"spar_{part}").origin).parent for part in ("protocol", "node", "clients")
    )
    paths = *protocol.rglob("*.py"), *node.rglob("*.py"), clients / "reading" / "judge.py"
    return {path: path.read_text("utf-8") for path in paths}


@cache
def statements_in(path):
    return list(statements(ast.parse(sources()[path])))


def home_of(mutant):
    found = [
        path
        for path, source in sources().items()
        if mutant.name in source  # parsing them all is slow
        for statement, scope in statements_in(path)
        if mutant.matches(statement, scope)
    ]
    if len(found) != 1:
        raise LookupError(f"{mutant} fits {len(found)} places, and must fit one")
    return found[0]


def plant(*mutants):
    homes = [(home_of(mutant), mutant) for mutant in mutants]

    def at(path):
        return [mutant for home, mutant in homes if home == Path(path)]

    class Loader(SourceFileLoader):
        def get_code(self, name):
            tree = ast.parse(self.get_source(name))
            for mutant in at(self.path):
                tree = mutant.edit(tree)
            return compile(tree, self.path, "exec")

        def exec_module(self, module):
            super().exec_module(module)
            for mutant in at(self.path):
                mutant.patch(module)

    class Finder:
        def find_spec(self, name, path, target=None):
            spec = PathFinder.find_spec(name, path) if name.startswith("spar_") else None
            if spec is None or not at(spec.origin):
                return None
            spec.loader = Loader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, Finder())
