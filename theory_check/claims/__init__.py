"""The claims, a module each. To add one, write its module and proof page, and list it here."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from theory_check.claims.proof_pages import read_page, read_steps
from theory_check.evidence.model import Claim
from theory_check.theory.validation import require_choice

CENTRAL = ("concentration", "optimism", "linphe-equivalence", "regret-scaling")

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


def load_claims(only: Sequence[str] = ()) -> list[Claim]:
    """All the claims, or those named, in the order of the list."""
    for name in only:
        require_choice("claim", name, CLAIM_IDS)
    return [_load(name) for name in CLAIM_IDS if name in only or not only]


def _load(name: str) -> Claim:
    claim: Claim = import_module(f"{__name__}.{name.replace('-', '_')}").CLAIM
    return replace(claim, steps=read_steps(read_page(name)))
