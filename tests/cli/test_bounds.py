import json

import pytest

import theory_check as tc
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


def test_bounds_works_without_k(capsys):
    """The new sizes are from a separate implementation."""
    with_k = json.loads(bounds(capsys, 10, 50, 10_000, "--json"))
    assert (with_k["members_any_arms"], with_k["members_rademacher"]) == (3284, 14116)
    assert main(["bounds", "--dim=10", "--horizon=1e4", "--json"]) == 0
    needing_k = dict.fromkeys(["members", "members_slides", "members_certified"])
    assert json.loads(capsys.readouterr().out) == with_k | needing_k
    assert main(["bounds", "--dim=10", "--horizon=1e4"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("d = 10, any arm set, T = 10,000")
    assert printed.count("needs K") == 3


def test_a_horizon_in_the_place_of_k_is_refused():
    with pytest.raises(ValueError, match="horizon=T"):
        tc.bounds(10, 10_000)
