import csv
from pathlib import Path

import pytest

import theory_check as tc
from theory_check.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
MINE, THETA = f"{EXAMPLES / 'my_ensemble.py'}:MyEnsemble", [1, 0, 0, 0, 0, 0, 0, -1]


def run(out, *arguments):
    problem = [f"--arms={EXAMPLES / 'features.csv'}", "--rescale", "--theta=1,0,0,0,0,0,0,-1"]
    return main([*arguments, *problem, "--horizon=50", "--runs=6", "--jobs=1", f"--out={out}"])


def regrets(out):
    rows = csv.DictReader((out / "table.csv").read_text("utf-8").splitlines())
    return {row["policy"]: float(row["regret"]) for row in rows}


def expected(policy, sigma=1):
    problem = tc.Problem.from_file(EXAMPLES / "features.csv", THETA, sigma, rescale=True)
    return tc.simulate(problem, policy, 50, 6).regret.mean()


def test_compare_sets_a_factory_beside_lints_and_linucb(tmp_path):
    assert run(tmp_path, "compare", MINE, "--lam=2", "--sigma=0.5") == 0
    assert list(regrets(tmp_path)) == ["MyEnsemble", "LinTS", "LinUCB"]
    assert regrets(tmp_path)["LinUCB"] == expected(tc.LinUCB(lam=2), sigma=0.5)
    assert "Policy(MyEnsemble, members=8, scale=1.0, lam=2.0)" in (
        tmp_path / "README.md"
    ).read_text("utf-8")
    assert (tmp_path / "figures/regret.pdf").read_bytes().startswith(b"%PDF")


def test_sweep_takes_a_policy_that_a_file_makes(tmp_path, capsys):
    (tmp_path / "made.py").write_text("import theory_check as tc\nwide = tc.Ensemble(1, 3)")
    assert run(tmp_path / "out", "sweep", f"{tmp_path / 'made.py'}:wide", "--members=5,2") == 0
    policies = {"LinTS": tc.LinTS(3), "m = 2": tc.Ensemble(2, 3), "m = 5": tc.Ensemble(5, 3)}
    assert regrets(tmp_path / "out") == {name: expected(each) for name, each in policies.items()}
    assert f"{tc.bounds(8, 40, 50).members:,}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "Thompson"], "one of AdaptiveEnsemble"),
        (["compare", f"{EXAMPLES / 'my_ensemble.py'}:np"], "not callable"),
        (["compare", "LinTS", "--noise=pink"], "unknown noise"),
        (["sweep", "LinTS"], "has none"),
    ],
)
def test_bad_input_leaves_the_earlier_report(tmp_path, capsys, arguments, cause):
    run(tmp_path, "compare", "LinTS")
    before = regrets(tmp_path)
    assert run(tmp_path, *arguments) == 2
    assert cause in capsys.readouterr().err
    assert regrets(tmp_path) == before
