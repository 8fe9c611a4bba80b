"""Audit NormalRegressor of bayesianbandits 1.5.0, which has the right law.

pip install bayesianbandits==1.5.0
python examples/audit_bayesianbandits.py
"""

import numpy as np
from bayesianbandits import NormalRegressor

import theory_check as tc


class Policy:
    def __init__(self, setup):
        # alpha and beta are precisions, so the posterior's is (λI + Σxxᵀ)/s².
        precision = 1 / setup.scale**2
        self.model = NormalRegressor(setup.lam * precision, precision, random_state=setup.rng)
        self.basis = np.eye(setup.dim)

    def sample(self):
        return self.model.sample(self.basis)[0]

    def update(self, x, y):
        self.model.partial_fit(x[None], np.array([y]))


if __name__ == "__main__":
    result = tc.audit(Policy, law="thompson")
    print(result.verdict, *result.findings, sep="\n\n")
