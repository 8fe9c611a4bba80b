import json

import pytest

from theory_check.cli import main

KEYS = (
    "beta",
    "gamma",
    "members",
    "members_slides",
    "regret_bound",
    "trivial_bound",
    "second_moment_bound",
)
# From a separate implementation, at λ = σ = S = 1 and δ = 0.05.
REFERENCE = {
    (2, 2, 100): (4.722246, 53.984404, 3880, 81468, 143408.00, 200, 31645.46),
    (5, 10, 1000): (6.701578, 98.827567, 22907, 481044, 1363212.92, 2000, 318231.02),
    (10, 50, 10_000): (9.664815, 183.461744, 147314, 3093657, 12222006.18, 20000, 2968938.11),
}


def bounds(capsys, dim, num_arms, horizon, *extra):
    assert (
        main(["bounds", f"--dim={dim}", f"--num-arms={num_arms}", f"--horizon={horizon}", *extra])
        == 0
    )
    return capsys.readouterr().out


@pytest.mark.parametrize("sizes", REFERENCE)
def test_bounds_gives_the_reference_values(capsys, sizes):
    printed = json.loads(bounds(capsys, *sizes, "--json"))
    assert [printed[key] for key in KEYS] == pytest.approx(REFERENCE[sizes], rel=2e-7)


def test_bounds_says_when_it_is_outside_the_hypotheses(capsys):
    assert "λ ≥ 1" in bounds(capsys, 2, 2, "1e3", "--lam=0.5")
    assert "Outside" not in bounds(capsys, 2, 2, "1e3")


def test_bounds_is_defined_at_the_edges(capsys):
    printed = json.loads(bounds(capsys, 1, 1, 1, "--sigma=0", "--norm-bound=0", "--json"))
    assert (printed["regret_bound"], printed["informative_from"]) == (0, None)
