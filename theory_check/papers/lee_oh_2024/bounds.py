"""The paper's constants for one problem."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from theory_check.bandits.theory import Sizes, ridge_radius, trivial_bound
from theory_check.checker.validation import InputError
from theory_check.checker.words import html_table
from theory_check.papers.lee_oh_2024.formulas import (
    ANY_ARMS,
    ANY_LAW,
    AS_PRINTED,
    SLIDES,
    certified_size,
    ensemble_bound,
    ensemble_size,
    estimate_radius,
    has_small_delta,
    informative_horizon,
    rademacher_bound,
    second_moment_ensemble_bound,
    sharp_reading,
    sharper_bound,
)


def _shown(label: str, style: str = "d", missing: str = "needs K") -> dict[str, str]:
    return {"label": label, "style": f",{style}", "missing": missing}


_HORIZON = _shown("  below 2ST from T =", missing="none up to 1e18")


@dataclass(frozen=True, repr=False)
class Bounds:
    """Its fields are the keys of `bounds --json`.

    A size is None if it needs K and none was given, and a horizon if there is none up to 1e18.
    """

    beta: float = field(metadata=_shown("β_T, the ridge radius", ".6f"))
    gamma: float = field(metadata=_shown("γ, the radius of a selected estimate", ".6f"))
    members: int | None = field(metadata=_shown("members, as in the paper"))
    members_slides: int | None = field(metadata=_shown("members, as in the slides"))
    members_certified: int | None = field(
        metadata=_shown("members, by exact counting (derived here)")
    )
    members_any_arms: int = field(metadata=_shown("members, on any arm set (derived here)"))
    members_rademacher: int = field(metadata=_shown("members, with random signs (derived here)"))
    trivial_bound: float = field(metadata=_shown("trivial regret bound, 2ST", ".2f"))
    regret_bound: float = field(metadata=_shown("Theorem 1's bound", ".2f"))
    informative_from: int | None = field(metadata=_HORIZON)
    sharper_bound: float = field(metadata=_shown("sharper bound (derived here)", ".2f"))
    sharper_informative_from: int | None = field(metadata=_HORIZON)
    second_moment_bound: float = field(metadata=_shown("second-moment bound (derived here)", ".2f"))
    second_moment_informative_from: int | None = field(metadata=_HORIZON)
    rademacher_bound: float = field(metadata=_shown("random signs' bound (derived here)", ".2f"))
    unmet_hypotheses: list[str]

    def __repr__(self) -> str:
        lines = [f"{label:44}{text:>20}" for label, text in self._rows()]
        return "\n".join([*lines, self._warning()]).rstrip()

    def _repr_html_(self) -> str:
        return html_table(self._warning(), ["quantity", "value"], self._rows())

    def _rows(self) -> Iterator[tuple[str, str]]:
        for each in fields(self):
            if shown := each.metadata:
                value = getattr(self, each.name)
                text = shown["missing"] if value is None else format(value, shown["style"])
                yield shown["label"], text

    def _warning(self) -> str:
        unmet = " and ".join(self.unmet_hypotheses)
        return f"Outside the paper's hypotheses: it assumes {unmet}." if unmet else ""


def bounds(
    dim: int,
    num_arms: int | None = None,
    horizon: int | None = None,
    delta: float = 0.05,
    lam: float = 1.0,
    sigma: float = 1.0,
    norm_bound: float = 1.0,
) -> Bounds:
    """The radii, ensemble sizes and regret bounds at d, K, T, δ, λ, σ and S. K may be left out."""
    if horizon is None:
        raise InputError("bounds needs a horizon: without K, call bounds(dim, horizon=T)")
    finite = num_arms is not None
    setting = Sizes(
        dim, 1 if num_arms is None else num_arms, horizon, delta, lam, sigma, norm_bound
    )
    hypotheses = {"λ ≥ 1": setting.lam >= 1, "δ/T ≤ p_N/2": has_small_delta(setting)}
    return Bounds(
        beta=float(ridge_radius(setting)),
        gamma=float(estimate_radius(setting)),
        members=ensemble_size(setting, AS_PRINTED) if finite else None,
        members_slides=ensemble_size(setting, SLIDES) if finite else None,
        members_certified=certified_size(setting, sharp_reading(setting)) if finite else None,
        members_any_arms=ANY_ARMS.size(setting),
        members_rademacher=ANY_LAW.size(setting),
        trivial_bound=float(trivial_bound(setting)),
        regret_bound=float(ensemble_bound(setting)),
        informative_from=informative_horizon(setting),
        sharper_bound=float(sharper_bound(setting)),
        sharper_informative_from=informative_horizon(setting, sharper_bound),
        second_moment_bound=float(second_moment_ensemble_bound(setting)),
        second_moment_informative_from=informative_horizon(setting, second_moment_ensemble_bound),
        rademacher_bound=float(rademacher_bound(setting)),
        unmet_hypotheses=[name for name, holds in hypotheses.items() if not holds],
    )
