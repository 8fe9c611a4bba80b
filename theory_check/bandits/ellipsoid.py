"""Extreme points of a confidence ellipsoid {θ : ‖θ − centre‖_V ≤ radius}."""

import numpy as np
import scipy

from theory_check.bandits.laws import Array


def longest_point(centre: Array, gram: Array, radius: float) -> Array:
    """The θ of greatest length, which is LinUCB's choice on the unit ball.

    Along V's eigenvectors the step from the centre is c_i/(μv_i − 1) for one μ ≥ 1/v_1, which
    bisection finds. Written in the part of NumPy that the engine can compile.
    """
    if radius == 0:
        return centre.copy()
    values, vectors = np.linalg.eigh(gram)
    along = vectors.T @ centre
    ratios = values / values[0]
    low, high = 0.0, np.sqrt(np.sum(values * along**2)) / radius + 1
    for _ in range(100):
        excess = (low + high) / 2  # μv_1 − 1
        if np.sum(values * (along / (ratios - 1 + excess * ratios)) ** 2) > radius**2:
            low = excess
        else:
            high = excess
    step = along / (ratios - 1 + high * ratios)
    # The longest axis takes what is left of the radius, which also covers c_1 = 0.
    left = max(radius**2 - np.sum(values[1:] * step[1:] ** 2), 0.0)
    step[0] = np.copysign(np.sqrt(left / values[0]), along[0])
    point: Array = centre + vectors @ step
    return point


def lowest_value(arms: Array, centre: Array, gram: Array, radius: float) -> float:
    """The least J(θ) = max_x xᵀθ. It is J at a point of the ellipsoid, so never too low."""
    values = arms @ centre
    slopes = radius * np.linalg.solve(np.linalg.cholesky(gram), arms.T).T
    size = float(np.abs(slopes).max())
    if size == 0:
        return float(values.max())
    # Minimise a ceiling h ≥ offsets + slopes·u over ‖u‖ ≤ 1, with z = (u, h) of order 1.
    offsets, dim = (values - values.max()) / size, len(centre)
    rows = np.hstack([-slopes / size, np.ones((len(arms), 1))])
    solution = scipy.optimize.minimize(
        lambda z: z[-1],
        np.zeros(dim + 1),
        jac=lambda z: np.eye(dim + 1)[-1],
        method="SLSQP",
        constraints=[
            {"type": "ineq", "fun": lambda z: rows @ z - offsets, "jac": lambda z: rows},
            {
                "type": "ineq",
                "fun": lambda z: 1 - z[:-1] @ z[:-1],
                "jac": lambda z: np.append(-2 * z[:-1], 0),
            },
        ],
        tol=1e-10,
    )
    step = solution.x[:-1] / max(1.0, float(np.linalg.norm(solution.x[:-1])))
    return float(min(values.max(), np.max(values + slopes @ step)))
