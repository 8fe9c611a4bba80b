"""A quantity of a bandit policy, followed through the rounds of the engine's runs."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from theory_check.bandits.engine.batches import summarise_runs
from theory_check.bandits.engine.experiment import Census, Experiment
from theory_check.bandits.engine.trace import Observer, Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.policies import BasePolicy
from theory_check.bandits.problem import Problem, standard_problem
from theory_check.bandits.sampling import price
from theory_check.bandits.theory import Sizes
from theory_check.checker.check import Cost, Trial
from theory_check.checker.forms.process import Process, Summary
from theory_check.checker.validation import InputError, require_choice, set_fields

_NAMES = {
    "regret": "the regret",
    "perturbation": "‖θ_t − θ̂‖_V",
    "error": "‖θ_t − θ*‖_V",
    "ridge_error": "the ridge estimate's distance from θ*",
    "width": "‖X_t‖_{V⁻¹}",
    "counting_fraction": "the share of good members",
    "radius": "the furthest member's ‖θʲ − θ*‖_V",
    "observed": "the quantity",
}
_OBSERVING_SECONDS = 0.005  # of one run


@dataclass(frozen=True)
class Watch(Process):
    """`policy` plays the standard problem of `sizes`, or else `problem`.

    `quantity` is a field of the engine's `Trace` or a function of that. With "observed" it is what
    `observe` makes of each `RunState`. By default all T rounds are seen, and the chance is δ.
    """

    sizes: Sizes
    policy: BasePolicy
    quantity: str | Callable[[Trace], Array]
    _: KW_ONLY
    rounds: int | ArrayLike = 0
    chance: float = np.nan
    name: str = ""
    noise: str = "gaussian"
    problem: Problem | None = None
    census: Census | None = None
    """Follows every member, where the engine would otherwise draw only those selected."""
    observe: Observer | None = None

    def __post_init__(self) -> None:
        named = self.quantity if isinstance(self.quantity, str) else "observed"
        require_choice("quantity", named, _NAMES)
        if named in ("counting_fraction", "radius") and not self.census:
            raise InputError(f"the quantity {named} needs a census")
        set_fields(
            self,
            name=self.name or _NAMES[named],
            rounds=self.rounds if np.any(self.rounds) else self.sizes.horizon,
            chance=self.sizes.delta if np.isnan(self.chance) else self.chance,
        )
        super().__post_init__()

    def summaries(self, trial: Trial, runs: int, summary: Summary) -> Array:
        def of(trace: Trace) -> Array:
            quantity = self.quantity
            return summary(quantity(trace) if callable(quantity) else getattr(trace, quantity))

        problem = self.problem or standard_problem(self.sizes, self.noise)
        experiment = Experiment(problem, self.policy, self.times, self.census, observe=self.observe)
        return summarise_runs(experiment, of, runs, trial.seed, trial.workers, trial.store)

    def cost(self, runs: int) -> Cost:
        cost = price(self.sizes, self.policy, runs, census=self.census is not None)
        return cost + Cost(runs * _OBSERVING_SECONDS) if self.observe else cost
