"""Ensembles with the mistakes that people make. Each is built like `plain_ensemble`."""

import numpy as np

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.plain import PlainEnsemble, plain_ensemble


def prior_without_lam(description: Ensemble, dim: int, rng: np.random.Generator) -> PlainEnsemble:
    ensemble = plain_ensemble(description, dim, rng)
    ensemble.sums /= np.sqrt(description.lam)
    return ensemble


def inverse_starts_at_lam(
    description: Ensemble, dim: int, rng: np.random.Generator
) -> PlainEnsemble:
    ensemble = plain_ensemble(description, dim, rng)
    ensemble.inverse = description.lam * np.eye(dim)
    return ensemble
