"""The paper's constants for one problem, and a sweep that is set beside them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace

import numpy as np

from theory_check.bandits.policies import Description, Factory
from theory_check.bandits.problem import Problem
from theory_check.bandits.sizing import WITHIN, Sweep, sweep_members
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.regret import trivial_bound
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.running.workers import Workers
from theory_check.papers.lee_oh_2024.formulas.certified_size import certified_size, sharp_reading
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import (
    PAPER,
    SLIDES,
    ensemble_size,
    has_small_delta,
)
from theory_check.papers.lee_oh_2024.formulas.radii import estimate_radius
from theory_check.papers.lee_oh_2024.formulas.regret import (
    ensemble_bound,
    informative_horizon,
    sharper_ensemble_bound,
)


def _shown(label: str, style: str = "d") -> dict[str, str]:
    return {"label": label, "style": f",{style}"}


@dataclass(frozen=True, repr=False)
class Bounds:
    """Its fields are the keys of `bounds --json`. A horizon is None if there is none up to 1e18."""

    beta: float = field(metadata=_shown("β_T, the ridge radius", ".6f"))
    gamma: float = field(metadata=_shown("γ, the radius of a selected estimate", ".6f"))
    members: int = field(metadata=_shown("members, paper's reading"))
    members_slides: int = field(metadata=_shown("members, slides' reading"))
    members_certified: int = field(metadata=_shown("members, by exact counting (derived here)"))
    trivial_bound: float = field(metadata=_shown("trivial regret bound, 2ST", ".2f"))
    regret_bound: float = field(metadata=_shown("Theorem 1's bound", ".2f"))
    informative_from: int | None = field(metadata=_shown("  below 2ST from T ="))
    second_moment_bound: float = field(metadata=_shown("second-moment bound (derived here)", ".2f"))
    second_moment_informative_from: int | None = field(metadata=_shown("  below 2ST from T ="))
    unmet_hypotheses: list[str]

    def __repr__(self) -> str:
        lines = []
        for each in fields(self):
            if each.metadata:
                value = getattr(self, each.name)
                text = "none up to 1e18" if value is None else format(value, each.metadata["style"])
                lines.append(f"{each.metadata['label']:44}{text:>20}")
        if unmet := " and ".join(self.unmet_hypotheses):
            lines.append(f"Outside the paper's hypotheses: it assumes {unmet}.")
        return "\n".join(lines)


def bounds(
    dim: int,
    num_arms: int,
    horizon: int,
    delta: float = 0.05,
    lam: float = 1.0,
    sigma: float = 1.0,
    norm_bound: float = 1.0,
) -> Bounds:
    """The radii, ensemble sizes and regret bounds at d, K, T, δ, λ, σ and S."""
    setting = Setting(dim, num_arms, horizon, delta, lam, sigma, norm_bound)
    hypotheses = {"λ ≥ 1": setting.lam >= 1, "δ/T ≤ p_N/2": has_small_delta(setting)}
    return Bounds(
        beta=float(ridge_radius(setting)),
        gamma=float(estimate_radius(setting)),
        members=ensemble_size(setting, PAPER),
        members_slides=ensemble_size(setting, SLIDES),
        members_certified=certified_size(setting, sharp_reading(setting)),
        trivial_bound=float(trivial_bound(setting)),
        regret_bound=float(ensemble_bound(setting)),
        informative_from=informative_horizon(setting),
        second_moment_bound=float(sharper_ensemble_bound(setting)),
        second_moment_informative_from=informative_horizon(setting, sharper_ensemble_bound),
        unmet_hypotheses=[name for name, holds in hypotheses.items() if not holds],
    )


def sweep(
    problem: Problem,
    policy: Description | Factory,
    members: Iterable[int],
    horizon: float,
    runs: float = 200,
    seed: int | np.random.SeedSequence = 0,
    jobs: int | Workers = 1,
    *,
    within: float = WITHIN,
    baseline: Description | Factory | None = None,
) -> Sweep:
    """Play `policy` with each number of `members` in place of its own, as `compare` would.

    A size is enough if its mean regret is at most 1 + `within` times that of `baseline`, which is
    by default LinTS with the policy's scale and λ.
    """
    found = sweep_members(problem, policy, members, horizon, runs, seed, jobs, within, baseline)
    if not problem.num_arms:
        return replace(found, remark="Theorem 1 needs finitely many arms.")
    setting = Setting(problem.dim, problem.num_arms, found.comparison.horizon)
    asked = {
        "Theorem 1": ensemble_size(setting),
        "Exact counting (derived here)": certified_size(setting, sharp_reading(setting)),
    }
    remark = (
        f"Those guarantee a regret bound on every problem of this size, at δ = {setting.delta:g} "
        "and the inflated scale β_T. This is a measurement on one problem."
    )
    return replace(found, asked=asked, remark=remark)
