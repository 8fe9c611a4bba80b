"""`simulate`, the engine's public face."""

import inspect
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import joblib
import numpy as np

from theory_check.bandits.descriptions import Description, LinUCB
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem
from theory_check.engine.batches import summarise_runs
from theory_check.engine.experiment import Census, Experiment, Workload, require_feasible
from theory_check.engine.trace import Trace
from theory_check.errors import InputError
from theory_check.running.workers import Workers
from theory_check.theory.validation import require_count, require_seed


@dataclass(frozen=True)
class Runs:
    """The results of `simulate`. A curve has shape (runs, checkpoints)."""

    regret: Array
    """R(T), shape (runs,)."""
    checkpoints: Array
    """The rounds at which the curves are kept, counted from 1."""
    regret_curve: Array
    """R(t) after each of those rounds."""
    optimistic_fraction: Array | None = None
    """Before each of them, the share of members with x*ᵀθ̃ ≥ scale·‖x*‖_{V⁻¹}. Needs a census."""
    radius: Array | None = None
    """Before each of them, the largest ‖θʲ − θ*‖_V. Needs a census."""


def simulate(
    problem: Problem,
    policy: Description,
    horizon: float,
    runs: float = 1,
    seed: int = 0,
    jobs: int = 1,
    *,
    census: bool = False,
    checkpoints: Iterable[int] | None = None,
) -> Runs:
    """Play `policy` on `problem` for `horizon` rounds, `runs` times independently.

    The results depend on `seed` but not on `jobs`, the number of worker processes. A `census`
    follows every member of an ensemble, at a cost in proportion to their number. `checkpoints`
    are rounds from 1 to `horizon`: by default all of them in a census, and otherwise the last.

    Raises ValueError for bad input, and for a size that would take days or exhaust memory.
    """
    if not isinstance(problem, Problem):
        raise InputError(f"problem must be a Problem, not {problem!r}")
    if not isinstance(policy, Description):
        raise InputError(f"policy must be one such as Ensemble or LinTS, not {policy!r}")
    if not isinstance(census, bool | np.bool_):
        raise InputError(f"census must be True or False, not {census!r}")
    _require_no_behaviour(problem, refused={"reward", "greedy"})
    _require_no_behaviour(policy, refused={"sample", "update"})
    horizon, runs = require_count("horizon", horizon), require_count("runs", runs)
    seed, jobs = require_seed(seed), min(require_count("jobs", jobs), joblib.cpu_count())
    chosen = None if checkpoints is None else _checked_rounds(checkpoints, horizon)

    count = len(chosen) if chosen else horizon if census else 1
    num_arms = 0 if problem.arms is None else len(problem.arms)
    load = Workload(policy, problem.dim, num_arms, horizon, count, census)
    workers, result_bytes = min(jobs, runs), 3 * 24.0 * runs * (count + 1)
    require_feasible(load.seconds(runs) / workers, workers * load.worker_bytes() + result_bytes)

    kept = np.array(chosen) if chosen else np.arange(horizon - count + 1, horizon + 1)
    played = np.union1d(kept, [horizon])
    experiment = Experiment(problem, policy, played, Census() if census else None)
    curves = summarise_runs(experiment, _curves, runs, np.random.SeedSequence(seed), Workers(jobs))
    regret, fraction, radius = curves[:, :, np.searchsorted(played, kept)].swapaxes(0, 1)
    return Runs(curves[:, 0, -1].copy(), kept, regret, *((fraction, radius) if census else ()))


def _curves(trace: Trace) -> Array:
    return np.stack([trace.regret, trace.optimistic_fraction, trace.radius], axis=1)


def _checked_rounds(checkpoints: Iterable[int], horizon: int) -> list[int]:
    rounds = list(checkpoints) if isinstance(checkpoints, Iterable) else []
    if not rounds:
        raise InputError(f"checkpoints must be a list of one or more rounds, not {checkpoints!r}")
    name = "a checkpoint (a round, counted from 1)"
    return [require_count(name, checkpoint, most=horizon) for checkpoint in rounds]


def _require_no_behaviour(described: object, refused: set[str]) -> None:
    """The engine reads fields and `LinUCB.radii`. Other methods of a subclass would be ignored."""
    kind = type(described)
    own = {
        name
        for name, method in inspect.getmembers(kind, inspect.isroutine)
        if not name.startswith("__")
        and not (name == "radii" and isinstance(described, LinUCB))
        and not str(getattr(method, "__module__", "")).startswith("theory_check.")
    }
    message = (
        f"simulate plays a compiled version of the class that {kind.__name__} extends, and would "
        f"never call its {', '.join(sorted(own))}"
    )
    if own & refused:
        raise InputError(message)
    if own:
        warnings.warn(message, stacklevel=3)
