"""Checks the regret analysis of linear ensemble sampling, lemma by lemma."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from theory_check.released import OldPaths

if TYPE_CHECKING:
    from theory_check import lemmas, plots, provers, stats, testing
    from theory_check.audit.policy_audit import audit
    from theory_check.bandits.comparison import Comparison, compare
    from theory_check.bandits.engine.simulation import Runs, simulate
    from theory_check.bandits.engine.state import RunState
    from theory_check.bandits.policies import (
        AdaptiveEnsemble,
        BernoulliLinPHE,
        Ensemble,
        GradientEnsemble,
        LinPHE,
        LinTS,
        LinUCB,
        Policy,
        Setup,
        SymmetrisedEnsemble,
    )
    from theory_check.bandits.problem import Problem
    from theory_check.bandits.sizing import Sweep
    from theory_check.checker.errors import InputError
    from theory_check.checker.model import (
        Check,
        Claim,
        Control,
        Cost,
        Erratum,
        Outcome,
        Plan,
        Trial,
        Verdict,
    )
    from theory_check.checker.paper import Paper, Settings
    from theory_check.checker.programme import PaperResult
    from theory_check.checker.results import CheckResult, ClaimResult
    from theory_check.papers import load_paper
    from theory_check.papers.lee_oh_2024.bounds import Bounds, bounds, sweep

__version__ = "0.2.0"

__all__ = [
    "AdaptiveEnsemble",
    "BernoulliLinPHE",
    "Bounds",
    "Check",
    "CheckResult",
    "Claim",
    "ClaimResult",
    "Comparison",
    "Control",
    "Cost",
    "Ensemble",
    "Erratum",
    "GradientEnsemble",
    "InputError",
    "LinPHE",
    "LinTS",
    "LinUCB",
    "Outcome",
    "Paper",
    "PaperResult",
    "Plan",
    "Policy",
    "Problem",
    "RunState",
    "Runs",
    "Settings",
    "Setup",
    "Sweep",
    "SymmetrisedEnsemble",
    "Trial",
    "Verdict",
    "audit",
    "bounds",
    "compare",
    "lemmas",
    "load_paper",
    "plots",
    "provers",
    "simulate",
    "stats",
    "sweep",
    "testing",
]

POLICIES = (
    "AdaptiveEnsemble",
    "BernoulliLinPHE",
    "Ensemble",
    "GradientEnsemble",
    "LinPHE",
    "LinTS",
    "LinUCB",
    "SymmetrisedEnsemble",
)

_HOMES = {
    "bandits.comparison": ("Comparison", "compare"),
    "bandits.policies": POLICIES,
    "bandits.sizing": ("Sweep",),
    "papers.lee_oh_2024.bounds": ("Bounds", "bounds", "sweep"),
    "bandits.problem": ("Problem",),
    "bandits.policies.own": ("Policy", "Setup"),
    "bandits.engine.simulation": ("Runs", "simulate"),
    "bandits.engine.state": ("RunState",),
    "checker.model": (
        "Check",
        "Claim",
        "Control",
        "Cost",
        "Erratum",
        "Plan",
        "Outcome",
        "Trial",
        "Verdict",
    ),
    "checker.errors": ("InputError",),
    "checker.paper": ("Paper", "Settings"),
    "checker.programme": ("PaperResult",),
    "checker.results": ("CheckResult", "ClaimResult"),
    "papers": ("load_paper",),
    "audit.policy_audit": ("audit",),
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `--help` does not wait for SciPy."""
    if name in ("lemmas", "plots", "provers", "stats", "testing"):
        return import_module(f"{__name__}.{name}")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing the folder audit/ would otherwise replace the function `audit`.
        if not (name == "audit" and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # A function that mentions `tc` goes to a worker with it.
        return import_module, (__name__,)


sys.modules[__name__].__class__ = _Package
sys.meta_path.append(OldPaths())
