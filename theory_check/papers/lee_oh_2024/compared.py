"""Coq cannot read the words on a page. So its proof counts only for words compared with it."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from theory_check.checker.model import Claim, Outcome, Trial, Verdict
from theory_check.checker.provers.kernel import Theorem, using_coq
from theory_check.papers.formal import PROOFS

# When one of these changes, read the page's statement and its departures beside the Coq again.
# The page must say no more than Coq does. Only then write the new digest here.
COMPARED = {
    "Definitions.v": "711b8d37",
    "concentration": "d06cebf5",
    "optimism": "dccea043",
    "linphe-equivalence": "7902f8d3",
    "regret-scaling": "581945b4",
    "ensemble-regret": "b8e604a4",
    "linphe-regret": "587c10e2",
    "linucb-regret": "4021474a",
    "closed-form": "4162bb3d",
    "self-normalised": "119d5afa",
    "ridge-ellipsoid": "3cd34c36",
    "gaussian-norm": "9fb6949d",
    "sufficient-optimism": "1e7c04aa",
    "anti-concentration": "cab54943",
    "hoeffding": "24e75e45",
    "elliptical-potential": "62254b93",
    "markov-step": "81b173cb",
    "other-perturbations": "0887d915",
    "second-moment": "b983400c",
    "any-arms": "66645d38",
    "rademacher": "1e53cf8d",
}


def theorems(claim: Claim) -> list[Theorem]:
    checks = [check for check in claim.checks if check.kind == "kernel"]
    return [control.changes["falsified"] for check in checks for control in check.controls]


def digests(claim: Claim) -> dict[str, str]:
    formal = [PROOFS.definition("Statements", each.name) for each in theorems(claim)]
    return {
        "Definitions.v": _digest(PROOFS.text("Definitions")),
        claim.id: _digest(claim.statement, *formal),
    }


def guarded(claim: Claim) -> Claim:
    """The claim, with kernel checks that are inconclusive if its words or Coq's have changed."""
    checks = [
        replace(check, test=partial(_if_compared, claim, check.test))
        if check.kind == "kernel"
        else check
        for check in claim.checks
    ]
    return replace(claim, checks=checks)


@using_coq
def _if_compared(
    claim: Claim, test: Callable[..., Outcome], trial: Trial, **changes: Any
) -> Outcome:
    for name, found in digests(claim).items():
        if found != COMPARED.get(name):
            summary = (
                f"`{name}` has changed since this page was compared with its statements in Coq. "
                f"Compare them again, and then write the digest {found} in `compared.py`."
            )
            return Outcome(Verdict.INCONCLUSIVE, summary)
    return test(trial, **changes)


def _digest(*texts: str) -> str:
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode()).hexdigest()[:8]
