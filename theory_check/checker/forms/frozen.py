"""A copy of a user's function, with everything that it uses as it stands now.

Python looks a global or a loop variable up at each call. Without the copy, a lemma would be checked
with the last value that such a name is given, and not with the one that it was stated with.
"""

import ast
import builtins
import dis
import functools
import inspect
import io
import pickle
import re
import sys
import sysconfig
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from numbers import Number
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from theory_check.checker.validation import InputError

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_WATCH = "_never_nan"


class NotANumberError(ArithmeticError):
    pass


def never_nan(value: Any) -> Any:
    if isinstance(value, float | np.ndarray | np.floating) and np.any(value != value):
        raise NotANumberError
    return value


def _without_docstring(source: str) -> str:
    """A page shows it above the code, as the lemma's statement."""
    with suppress(SyntaxError):  # a lambda's lines need not be a whole statement
        match ast.parse(source).body:
            case [ast.FunctionDef(body=[first, *_]) as function] if ast.get_docstring(function):
                docstring = re.escape(ast.get_source_segment(source, first) or "")
                return re.sub(rf"\n *{docstring}(?=\n)", "", source, count=1)
    return source


class Freezer:
    """Copies what `function` uses. With `watch`, a comparison with NaN raises in the copies."""

    def __init__(self, function: Callable[..., Any], watch: bool = False) -> None:
        self.home, self.watch = inspect.unwrap(function).__globals__, watch
        self.numbers: dict[str, object] = {}
        """The numbers that the copied functions take from outside."""
        self.functions: list[FunctionType] = []
        self._copies: dict[int, tuple[Any, Any]] = {}

    def source(self) -> list[str]:
        """What is checked: the function, the user's functions that it calls, and their numbers."""
        blocks = ["\n".join(f"{name} = {value!r}" for name, value in self.numbers.items())]
        for function in self.functions[::-1]:
            with suppress(OSError):
                text = textwrap.dedent(inspect.getsource(function)).rstrip()
                blocks.append(_without_docstring(text) if function is self.functions[0] else text)
        return "\n\n".join(filter(None, dict.fromkeys(blocks))).splitlines()

    def __call__(self, value: Any) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, FunctionType | type | ModuleType):
            if not self._is_users(value):
                return value
            return self._function(value) if isinstance(value, FunctionType) else self._owner(value)
        if type(value) is object:  # a sentinel, which is nothing but its identity
            return value
        if hasattr(value, "cache_info") and hasattr(value, "__wrapped__"):
            return functools.cache(self(value.__wrapped__))
        return self._data(value)

    def _is_users(self, value: FunctionType | type | ModuleType) -> bool:
        if isinstance(value, FunctionType):
            names = getattr(inspect.unwrap(value), "__globals__", value.__globals__)
        else:
            module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
            is_local = isinstance(value, type) and value.__module__ == self.home.get("__name__")
            names = self.home if is_local else vars(module or builtins)
        return self._are_users(names)

    def _are_users(self, names: dict[str, Any]) -> bool:
        """Whether these are the globals of a user's file, and not a library's."""
        file = names.get("__file__") or _LIBRARIES[0]
        is_ours = names.get("__name__", "").partition(".")[0] == "theory_check"
        return names is self.home or not (
            is_ours or file.startswith(_LIBRARIES) or "site-packages" in file
        )

    def _kept(self, original: Any, copy: Any) -> Any:
        return self._copies.setdefault(id(original), (original, copy))[1]

    def _function(self, function: FunctionType) -> FunctionType:
        code, outside = function.__code__, function.__globals__
        is_own = self._are_users(outside)  # or it is a library's wrapper, round a user's function
        names = self._kept(outside, {**outside, _WATCH: never_nan})
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(_watching(code) if self.watch else code, names, closure=cells)
        self._kept(function, copy)
        self.functions.append(inspect.unwrap(function))
        copy.__defaults__ = tuple(map(self, function.__defaults__ or ()))
        copy.__kwdefaults__ = {n: self(each) for n, each in (function.__kwdefaults__ or {}).items()}
        for name in (*functools.WRAPPER_ASSIGNMENTS, "__dict__"):
            setattr(copy, name, getattr(function, name))
        steps = [step for each in _codes(code) for step in dis.get_instructions(each)]
        for name in dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
            if name in outside and is_own:
                names[name] = self._noted(name, outside[name])
            elif outside is self.home and name not in vars(builtins):
                raise InputError(f"{name} is not defined yet. Define it above the lemma")
        for name, cell, new in zip(
            code.co_freevars, function.__closure__ or (), cells, strict=True
        ):
            try:
                value = cell.cell_contents
            except ValueError:
                raise InputError(f"{name} is not defined yet. Define it above the lemma") from None
            is_kept = name == "__class__" or not (is_own or isinstance(value, FunctionType))
            new.cell_contents = value if is_kept else self._noted(name, value)
        return copy

    def _noted(self, name: str, value: Any) -> Any:
        if isinstance(value, Number | str) or getattr(value, "is_number", None) is True:
            self.numbers[name] = value
        return self(value)

    def _owner(self, owner: type | ModuleType) -> Any:
        """A user's module is copied, and a user's class is extended, with copies of its members."""
        try:
            is_module = isinstance(owner, ModuleType)
            copy = ModuleType(owner.__name__) if is_module else type(owner.__name__, (owner,), {})  # type: ignore[arg-type]
        except TypeError:  # such as an enumeration, whose members cannot change
            return owner
        self._kept(owner, copy)
        for name, member in vars(owner).items():
            if isinstance(member, staticmethod | classmethod):
                setattr(copy, name, type(member)(self(member.__func__)))
            elif name == "__call__" or not name.startswith("__"):
                setattr(copy, name, self(member))
        return copy

    def _data(self, value: Any) -> Any:
        """A deep copy, by way of pickle, which lets us copy the functions inside in our own way."""
        parts: list[Any] = []

        class Writer(pickle.Pickler):
            def persistent_id(_, part: Any) -> int | None:
                if isinstance(part, FunctionType | type | ModuleType) or hasattr(
                    part, "cache_info"
                ):
                    parts.append(self(part))
                    return len(parts) - 1
                return None

        class Reader(pickle.Unpickler):
            def persistent_load(_, place: int) -> Any:
                return parts[place]

        try:
            Writer(buffer := io.BytesIO()).dump(value)
            return self._kept(value, Reader(io.BytesIO(buffer.getvalue())).load())
        except InputError:
            raise
        except Exception:  # it cannot be copied, as an open file cannot
            return value


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)


class _Watcher(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        if all(isinstance(each, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for each in node.ops):
            watch = ast.Name(_WATCH, ast.Load())
            node.left = ast.Call(watch, [node.left], [])
            node.comparators = [ast.Call(watch, [side], []) for side in node.comparators]
        return node


def _watching(code: CodeType) -> CodeType:
    """The same code with `never_nan` round each side of <, ≤, > and ≥, if its source is at hand."""

    def marks(each: CodeType) -> object:
        constants = {repr(c) for c in each.co_consts if not isinstance(c, CodeType)}
        names = {*each.co_names} - {_WATCH}, each.co_varnames, each.co_freevars
        return each.co_name, each.co_firstlineno, constants, names

    with suppress(OSError, SyntaxError, ValueError):
        source = "".join(inspect.findsource(code)[0])
        (found,) = (
            c for c in _codes(_watched(source, code.co_filename)) if marks(c) == marks(code)
        )
        return found
    return code


@functools.lru_cache(maxsize=4)
def _watched(source: str, file: str) -> CodeType:
    return compile(ast.fix_missing_locations(_Watcher().visit(ast.parse(source))), file, "exec")


def is_watched(function: Callable[..., Any]) -> bool:
    return any(_WATCH in each.co_names for each in _codes(function.__code__))
