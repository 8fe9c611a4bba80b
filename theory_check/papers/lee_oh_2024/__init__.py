"""The claims, a module each. To add one, write its module and proof page, and list it here."""

import re
from collections.abc import Collection
from dataclasses import replace
from importlib import import_module

from theory_check.checker.model import Claim
from theory_check.papers.formal import FOLDER

CENTRAL = ("concentration", "optimism", "linphe-equivalence", "regret-scaling")
_TEXTBOOK = ("self-normalised", "gaussian-norm", "hoeffding", "elliptical-potential")

CLAIM_IDS = (
    *CENTRAL,
    "ensemble-regret",
    "linphe-regret",
    "linucb-regret",
    "closed-form",
    "self-normalised",
    "ridge-ellipsoid",
    "gaussian-norm",
    "sufficient-optimism",
    "anti-concentration",
    "hoeffding",
    "elliptical-potential",
    "markov-step",
    "other-perturbations",
    "second-moment",
    "smaller-ensemble",
)


def load_claims(names: Collection[str] = CLAIM_IDS) -> list[Claim]:
    """The claims among `names`, in the order of the list."""
    return [_load(name) for name in CLAIM_IDS if name in names]


def _load(name: str) -> Claim:
    package = "theory_check.papers.textbook" if name in _TEXTBOOK else __name__
    claim: Claim = import_module(f"{package}.{name.replace('-', '_')}").CLAIM
    page = (FOLDER / f"{name}.md").read_text(encoding="utf-8")
    steps = re.findall(r"^\d+\. (.*(?:\n +.*)*)", page, re.MULTILINE)
    return replace(claim, steps=[" ".join(step.split()) for step in steps])
