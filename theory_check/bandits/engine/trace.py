"""What the engine records."""

from typing import NamedTuple

from theory_check.bandits.laws import Array


class Trace(NamedTuple):
    """Each array has shape (runs, checkpoints). At round t, V and θ̂ are those before its pull.

    Of a user's own policy, the fields from `perturbation` to `excess_value` are NaN.
    """

    regret: Array  # R(t), that round included
    arm: Array  # the index of X_t, or −1 on the unit ball
    perturbation: Array  # ‖θ_t − θ̂‖_V
    error: Array  # ‖θ_t − θ*‖_V
    ridge_error: Array  # ‖θ̂ − θ*‖_V
    width: Array  # ‖X_t‖_{V⁻¹}
    lift: Array  # x*ᵀ(θ_t − θ̂)/‖x*‖_{V⁻¹}, or NaN if x* is zero
    excess_value: Array  # J(θ_t) − J(θ*)
    optimistic_rounds: Array  # how many rounds up to t had J(θ_t) ≥ J(θ*)
    last_best: Array  # the latest round up to t that pulled a best arm, or 0
    observed: Array  # what the experiment's observer returned, which may have further axes
    # The rest is NaN without a census.
    optimistic_fraction: Array  # the share of members with x*ᵀθ̃ ≥ s‖x*‖_{V⁻¹}
    counting_fraction: Array  # the share that also have ‖θ̃‖_V within the census's cap
    radius: Array  # the largest ‖θʲ − θ*‖_V, if the census asks for it
