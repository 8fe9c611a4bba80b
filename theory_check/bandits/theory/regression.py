"""Ridge regression, for NumPy matrices and SymPy matrix expressions. Vectors are columns."""

import numpy as np
import sympy

from theory_check.checker.algebra import Real, is_symbolic, scalar, sqrt


def rank_one_inverse(inverse: Real, arm: Real) -> Real:
    """(V + xxᵀ)⁻¹ = V⁻¹ − V⁻¹xxᵀV⁻¹/(1 + xᵀV⁻¹x), for symmetric V (Sherman and Morrison)."""
    gain = inverse @ arm
    return inverse - gain @ gain.T / (1 + scalar(arm.T @ gain))


def gram_matrix(lam: Real, history: Real) -> Real:
    """V = λI + XᵀX, where X has the arms pulled as its rows."""
    dim = history.shape[1]
    identity = sympy.Identity(dim) if is_symbolic(history) else np.eye(dim)
    return lam * identity + history.T @ history


def initial_spread(lam: Real, scale: Real) -> Real:
    """√λ·s, the standard deviation of each coordinate of W."""
    return sqrt(lam) * scale
