"""An ensemble sampler to audit, compare and size."""

import numpy as np


class MyEnsemble:
    def __init__(self, setup):
        self.inverse = np.eye(setup.dim) / setup.lam
        self.scale, self.rng = setup.scale, setup.rng
        self.sums = self.rng.normal(0, setup.lam**0.5 * setup.scale, (setup.members, setup.dim))

    def sample(self):
        return self.inverse @ self.sums[self.rng.integers(len(self.sums))]

    def update(self, x, y):
        gain = self.inverse @ x
        self.inverse -= gain[:, None] * gain / (1 + x @ gain)
        self.sums += self.rng.normal(y, self.scale, (len(self.sums), 1)) * x
