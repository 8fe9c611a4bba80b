"""Experiments beyond the paper's claims. A study has the form of a claim, without a proof."""

from collections.abc import Collection
from importlib import import_module

from theory_check.evidence.model import Claim

STUDY_IDS = ("slack", "faults")


def load_studies(names: Collection[str] = STUDY_IDS) -> list[Claim]:
    return [import_module(f"{__name__}.{name}").STUDY for name in STUDY_IDS if name in names]
