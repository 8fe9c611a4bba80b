"""Ways to leave the hypotheses of Theorem 1, one at a time."""

from dataclasses import dataclass, replace

import numpy as np

import theory_check as tc
from theory_check.papers.lee_oh_2024 import formulas as f

DIRECTION = np.array([0.9, 0.4])
BALL_DIM = 8


@dataclass(frozen=True)
class Scenario:
    """By default: two orthonormal arms, σ = S = λ = 1, and the theorem's ensemble."""

    name: str
    members: int | None = None
    scale: float | None = None
    assumed_sigma: float = 1.0
    length: float = 1.0
    """Of θ*, where the policy assumes S = 1."""
    noise: str = "gaussian"
    arm_length: float = 1.0
    on_ball: bool = False

    def assumed(self, horizon: int) -> tc.Sizes:
        """What the policy believes. On the ball it counts 2d arms, as Theorem 1 gives no m."""
        dim, num_arms = (BALL_DIM, 2 * BALL_DIM) if self.on_ball else (2, 2)
        return tc.Sizes(dim, num_arms, horizon, sigma=self.assumed_sigma)

    def problem(self) -> tc.Problem:
        if self.on_ball:
            return tc.Problem.unit_ball(np.eye(BALL_DIM)[0])
        return tc.Problem(np.eye(2), self.length * DIRECTION, noise=self.noise)

    def policy(self, horizon: int) -> tc.Ensemble:
        """Arms L·x with θ*/L and λ are, in other units, the arms x with θ* and λ/L²."""
        right = f.theorem_ensemble(self.assumed(horizon))
        return tc.Ensemble(
            self.members or right.members, self.scale or right.scale, 1 / self.arm_length**2
        )

    def reference(self, horizon: int) -> tuple[tc.Problem, tc.Ensemble]:
        """The same means, with every hypothesis restored."""
        truthful = replace(self.assumed(horizon), sigma=1.0, norm_bound=self.length)
        return replace(self, noise="gaussian").problem(), f.theorem_ensemble(truthful)


NONE = Scenario("nothing dropped")
ONE_MEMBER = Scenario("m = 1", members=1)
HALF_DIMENSION = Scenario(f"m = d/2 on the unit ball, d = {BALL_DIM}", BALL_DIM // 2, on_ball=True)
SMALL_SIGMA = Scenario("σ understated tenfold", assumed_sigma=0.1)
LONG_ARMS = Scenario("arms of length 10", arm_length=10)

DROPPED = (
    ONE_MEMBER,
    HALF_DIMENSION,
    Scenario("no inflation, s = σ", scale=1),
    SMALL_SIGMA,
    Scenario("S understated a hundredfold", length=100),
    Scenario("Student's noise, 3 degrees of freedom", noise="student"),
    Scenario("Cauchy's noise", noise="cauchy"),
    LONG_ARMS,
)
