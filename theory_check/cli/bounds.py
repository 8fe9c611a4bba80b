"""`bounds`: the paper's constants for one problem."""

import json
from argparse import Namespace

from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.regret import trivial_bound
from theory_check.bandits.theory.setting import Setting
from theory_check.cli.options import given_setting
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


def run(options: Namespace) -> int:
    setting = Setting(**given_setting(options))
    certified, sharper = certified_size(setting, sharp_reading(setting)), sharper_ensemble_bound
    rows = [
        ("beta", "β_T, the ridge radius", ".6f", float(ridge_radius(setting))),
        ("gamma", "γ, the radius of a selected estimate", ".6f", float(estimate_radius(setting))),
        ("members", "members, paper's reading", "d", ensemble_size(setting, PAPER)),
        ("members_slides", "members, slides' reading", "d", ensemble_size(setting, SLIDES)),
        ("members_certified", "members, by exact counting (derived here)", "d", certified),
        ("trivial_bound", "trivial regret bound, 2ST", ".2f", float(trivial_bound(setting))),
        ("regret_bound", "Theorem 1's bound", ".2f", float(ensemble_bound(setting))),
        ("informative_from", "  below 2ST from T =", "d", informative_horizon(setting)),
        (
            "second_moment_bound",
            "second-moment bound (derived here)",
            ".2f",
            float(sharper(setting)),
        ),
        (
            "second_moment_informative_from",
            "  below 2ST from T =",
            "d",
            informative_horizon(setting, sharper),
        ),
    ]
    unmet = ["λ ≥ 1"] * (setting.lam < 1) + ["δ/T ≤ p_N/2"] * (not has_small_delta(setting))
    if options.json:
        values = {key: value for key, _, _, value in rows}
        print(json.dumps({**values, "unmet_hypotheses": unmet}, indent=2))
        return 0
    print(setting)
    for _, label, style, value in rows:
        print(f"{label:44}{'none up to 1e18' if value is None else format(value, ',' + style):>20}")
    if unmet:
        print(f"Outside the paper's hypotheses: it assumes {' and '.join(unmet)}.")
    return 0
