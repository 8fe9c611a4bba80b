"""An ensemble with m < d on the unit ball, which never leaves the span of its m draws of W.

In floats it does leave. A rounding error out of that span is pulled, rewarded and so amplified. In
a basis whose first m axes span the draws, the other coordinates are exact zeros and stay so.
"""

import numpy as np

from theory_check.bandits.laws import Array


def ball_regret(
    rng: np.random.Generator,
    dim: int,
    members: int,
    scale: float,
    rounds: Array,
    runs: int,
    aligned: bool = True,
) -> Array:
    """R(t) at `rounds`, a run to a row, with ‖θ*‖ = λ = σ = 1."""
    sums = scale * rng.standard_normal((runs, dim, members))
    truth = np.tile(np.eye(dim)[0], (runs, 1))
    if aligned:
        basis, sums = np.linalg.qr(sums, mode="complete")
        truth = basis[:, 0]
    run, inverse = np.arange(runs), np.tile(np.eye(dim), (runs, 1, 1))
    regret, curves, kept = np.zeros(runs), [], set(rounds.tolist())
    for step in range(1, rounds[-1] + 1):
        theta = inverse @ sums[run, :, rng.integers(members, size=runs)][:, :, None]
        arm = theta / np.linalg.norm(theta, axis=1, keepdims=True)
        mean = np.sum(arm[:, :, 0] * truth, axis=1)
        rewards = (mean + rng.standard_normal(runs))[:, None, None]
        sums += arm * (rewards + scale * rng.standard_normal((runs, 1, members)))
        gain = inverse @ arm
        inverse -= gain * (gain.mT / (1 + arm.mT @ gain))
        regret += 1 - mean
        if step in kept:
            curves.append(regret.copy())
    return np.column_stack(curves)
