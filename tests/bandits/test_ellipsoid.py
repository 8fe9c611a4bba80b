import numpy as np
import pytest

from theory_check.bandits.ellipsoid import longest_point, lowest_value

ANGLES = np.linspace(0, 2 * np.pi, 200_001)
CIRCLE = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)


def rim(centre, gram, radius):
    return centre + radius * CIRCLE @ np.linalg.inv(np.linalg.cholesky(gram))


@pytest.mark.parametrize("centre", [[0, 0], [0.3, -2], [0, 0.01], [0, 5], [1e-9, 0.1]])
@pytest.mark.parametrize("gram", [np.eye(2), np.diag([1.0, 50]), np.array([[9.0, 5], [5, 4]])])
def test_the_longest_point_is_that_of_a_fine_grid(centre, gram):
    centre = np.array(centre, float)
    point = longest_point(centre, gram, 1.5)
    assert (point - centre) @ gram @ (point - centre) == pytest.approx(1.5**2)
    assert np.linalg.norm(point) == pytest.approx(
        np.linalg.norm(rim(centre, gram, 1.5), axis=1).max()
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_lowest_value_is_that_of_a_fine_grid(seed):
    rng = np.random.default_rng(seed)
    arms, centre, history = (
        rng.uniform(-0.7, 0.7, (4, 2)),
        rng.normal(size=2),
        rng.normal(size=(5, 2)),
    )
    gram = np.eye(2) + history.T @ history
    # J is convex and homogeneous, so its least value is on the rim or at the origin.
    expected = (rim(centre, gram, 2) @ arms.T).max(axis=1).min()
    expected = min(expected, 0) if centre @ gram @ centre <= 4 else expected
    assert lowest_value(arms, centre, gram, 2) == pytest.approx(expected, abs=1e-4)
