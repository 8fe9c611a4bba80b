"""The error in ‖x‖_{V⁻¹} after a billion rounds on nearly collinear arms, against rationals."""

from fractions import Fraction

import numpy as np

import theory_check as tc
from theory_check.bandits.engine.experiment import LONGEST_STRETCH, Experiment
from theory_check.bandits.engine.playing import play

# Just before V is refactorised, when its error is greatest.
HORIZON = -(-(10**9) // LONGEST_STRETCH) * LONGEST_STRETCH
ANGLE = 2.0**-10
GAP = ANGLE**2  # a power of two, so that the regret counts the worse arm's pulls exactly

arms = np.array([[1, 0], [np.sqrt(1 - ANGLE**2), ANGLE]])
experiment = Experiment(tc.Problem(arms, [0, ANGLE]), tc.LinTS(), np.array([HORIZON]))
trace = play(experiment, np.random.SeedSequence(0), range(1))

last, worse = int(trace.arm[0, 0]), int(trace.regret[0, 0] / GAP)
pulls = [worse - (last == 0), HORIZON - worse - (last == 1)]
exact = np.vectorize(Fraction)(arms)
(a, b), (_, c) = np.eye(2, dtype=int) + exact.T * pulls @ exact
x, y = exact[last]
width = np.sqrt(float((c * x * x - 2 * b * x * y + a * y * y) / (a * c - b * b)))
print(f"T = {HORIZON:,}, pulls {pulls}: relative error {abs(trace.width[0, 0] / width - 1):.1e}")
