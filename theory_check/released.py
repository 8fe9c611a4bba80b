"""Keeps the module paths of version 0.1.0 importable, for programs and pickles that name them."""

import tomllib
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_PREFIX = "theory_check."


@cache
def moves() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def moved_names(module: str) -> dict[str, object]:
    """The names in the modules that took over from `module`. The first listed has the last word."""
    homes = [import_module(_PREFIX + home) for home in moves()[module.removeprefix(_PREFIX)]]
    pairs = [pair for home in reversed(homes) for pair in vars(home).items()]
    return {name: value for name, value in pairs if not name.startswith("_")}


class OldPaths(MetaPathFinder, Loader):
    """Asked last, so only about modules that do not exist."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in moves():
            return ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(moved_names(module.__name__))
