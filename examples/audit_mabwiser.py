"""Audit LinTS of mabwiser 2.7.4, in which the audit finds two faults.

    pip install mabwiser==2.7.4
    python examples/audit_mabwiser.py

It keeps one model for each arm. With a constant context that is a bandit on orthonormal arms.
"""

import numpy as np
from mabwiser.mab import MAB, LearningPolicy

import theory_check as tc

CONTEXT = np.ones((1, 1))


class Policy:
    def __init__(self, setup):
        learner = LearningPolicy.LinTS(alpha=setup.scale, l2_lambda=setup.lam)
        self.bandit = MAB(list(range(setup.dim)), learner, seed=int(setup.rng.integers(2**31)))
        self.bandit.fit(np.empty(0, int), np.empty(0), CONTEXT[:0])

    def sample(self):
        return list(self.bandit.predict_expectations(CONTEXT).values())

    def update(self, x, y):
        self.bandit.partial_fit([int(x.argmax())], [y], CONTEXT)


if __name__ == "__main__":
    result = tc.audit(Policy, law="thompson", arms="orthonormal")
    print(result.verdict, *result.findings, sep="\n\n")
