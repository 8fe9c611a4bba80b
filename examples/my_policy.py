"""A Thompson sampler to audit: theory-check audit examples/my_policy.py:Thompson --law thompson"""

import numpy as np


class Thompson:
    def __init__(self, setup):
        self.gram = setup.lam * np.eye(setup.dim)
        self.moment = np.zeros(setup.dim)
        self.scale, self.rng = setup.scale, setup.rng

    def sample(self):
        noise = np.linalg.cholesky(self.gram) @ self.rng.standard_normal(len(self.moment))
        return np.linalg.solve(self.gram, self.moment + self.scale * noise)

    def update(self, x, y):
        self.gram += np.outer(x, x)
        self.moment += y * x
