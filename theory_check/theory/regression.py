"""Ridge regression, for NumPy matrices and SymPy matrix expressions. Vectors are columns."""

from theory_check.theory.algebra import Real, scalar


def rank_one_inverse(inverse: Real, arm: Real) -> Real:
    """(V + xxᵀ)⁻¹ = V⁻¹ − V⁻¹xxᵀV⁻¹/(1 + xᵀV⁻¹x), for symmetric V (Sherman and Morrison)."""
    gain = inverse @ arm
    return inverse - gain @ gain.T / (1 + scalar(arm.T @ gain))
