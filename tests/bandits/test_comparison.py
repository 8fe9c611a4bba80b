import codecs
import csv
import io
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import theory_check as tc
from theory_check.bandits.problem import spiral_arms

PROBLEM = tc.Problem(spiral_arms(3, 4), [0.3, 0.5, -0.2], sigma=0.5)
Thompson = runpy.run_path(Path(__file__).parents[2] / "examples/my_policy.py")["Thompson"]


def test_a_plain_thompson_sampler_has_the_law_of_lints_and_not_of_a_nearby_one():
    policies = {
        "mine": tc.Policy(Thompson, scale=0.8, lam=2),
        "same": tc.LinTS(0.8, 2),
        "nearby": tc.LinTS(1.0, 2),
    }
    table = tc.compare(PROBLEM, policies, 20, 1500)
    mine, same, nearby = (runs.regret.round(6) for runs in table.values())
    assert stats.ks_2samp(mine, same).pvalue > 1e-3 > stats.ks_2samp(mine, nearby).pvalue
    assert table.rows["same"].difference.low < 0 < table.rows["same"].difference.high
    assert "than `mine`, but that is not confirmed" in table.answer()
    assert table.rows["mine"].optimism == pytest.approx(table.rows["same"].optimism, abs=0.015)


def test_the_table_holds_what_simulate_gives():
    policies = {"LinTS": tc.LinTS(), "one": tc.Ensemble(1)}
    first, second = (tc.simulate(PROBLEM, each, 250, 80, seed=4) for each in policies.values())
    table = tc.compare(PROBLEM, policies, 250, 80, seed=4)
    assert np.array_equal(table["one"].regret, second.regret)
    row = list(csv.DictReader(io.StringIO(table.to_csv())))[1]
    halfway = tc.simulate(PROBLEM, policies["one"], 125, 80, seed=4).regret
    stuck = stats.binomtest(second.stuck.sum(), 80, alternative="less").proportion_ci(0.99)
    expected = {
        "regret": second.regret.mean(),
        "regret_standard_error": stats.sem(second.regret),
        "difference": second.regret.mean() - first.regret.mean(),
        "late_regret": (second.regret - halfway).mean() / 125,
        "regret_q95": np.percentile(second.regret, 95),
        "stuck_high": stuck.high,
    }
    assert {key: float(row[key]) for key in expected} == pytest.approx(expected)


def test_a_ranking_is_confirmed_only_with_enough_runs():
    policies = {"LinTS": tc.LinTS(), "wide": tc.LinTS(3)}
    few, many = (tc.compare(PROBLEM, policies, 200, runs).answer() for runs in (10, 200))
    assert "is not confirmed: about" in few
    assert many == "`wide` has more regret than `LinTS`, with 99% confidence."


def test_a_lead_that_stuck_runs_will_use_up_is_pointed_out():
    problem = tc.Problem(np.eye(2), [0.5, 0])
    policies = {"greedy": tc.Ensemble(2), "wide": tc.LinTS(4)}
    early, late = (tc.compare(problem, policies, horizon) for horizon in (200, 2000))
    assert "`greedy` is ahead of `wide` but keeps losing" in early.answer()
    assert late["greedy"].regret.mean() > late["wide"].regret.mean()
    assert "reverse" not in late.answer()


def test_names_stay_text_everywhere(tmp_path):
    names = ["=1+1", "[red]50% & $\\x$", "_λ_1", "007", "λ = 2"]
    table = tc.compare(tc.Problem.unit_ball([1, 0]), dict.fromkeys(names, tc.LinTS()), 1, 2)
    assert all(name in str(table) for name in names)
    table.to_csv(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        read = [row[0] for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)]
    assert (tmp_path / "table.csv").read_bytes().startswith(codecs.BOM_UTF8)  # which Excel needs
    assert "&lt;" in tc.compare(PROBLEM, {"<b>": tc.LinTS()}, 1, 2)._repr_html_()
    assert read == ["policy", "'=1+1", *names[1:]]
    latex = table.to_latex(tmp_path / "table.tex")
    assert r"{}[red]50\% \& \${\textbackslash}x\$ &" in latex
    assert r"{}\_\ensuremath{\lambda}\_1 &" in latex
    (legend,) = table.plot(tmp_path / "plot.png").legends
    assert [text.get_text() for text in legend.get_texts()] == names


def test_a_figure_is_saved_by_its_suffix(tmp_path):
    table = tc.compare(PROBLEM, {"LinTS": tc.LinTS()}, 30, 5)
    for name, mark in {"a.pdf": b"%PDF", "a.svg": b"<svg", "a.PNG": b"PNG"}.items():
        table.plot(tmp_path / name)
        assert mark in (tmp_path / name).read_bytes()[:400]
    assert b"/Type3" not in (tmp_path / "a.pdf").read_bytes()
    with pytest.raises(ValueError, match=r"\.pdf, \.svg, \.png"):
        table.plot(tmp_path / "a.doc")


@pytest.mark.parametrize("names", [list("abcdefghijkl"), ["a long name " * 4 + n for n in "abcde"]])
def test_a_legend_fits_the_page_and_leaves_the_axes_their_height(names):
    figure = tc.compare(PROBLEM, dict.fromkeys(names, tc.LinTS()), 5, 2).plot()
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().width < figure.bbox.width
    assert figure.axes[0].get_window_extent().height / figure.dpi > 1.9


def test_runs_cannot_share_one_sampler():
    sampler = tc.LinTS().plain(PROBLEM, 9, np.random.default_rng(0))
    with pytest.raises(ValueError, match=r"mine: .*one object twice"):
        tc.compare(PROBLEM, {"mine": lambda setup: sampler}, 9, 2)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"policies": {}}, "dict"),
        ({"policies": [tc.LinTS()]}, "dict"),
        ({"policies": {1: tc.LinTS()}}, "one line of text"),
        ({"policies": {"a\nb": tc.LinTS()}}, "one line of text"),
        ({"policies": {"mine": 3}}, "mine: policy must be"),
        ({"policies": {"mine": lambda setup: 1 / 0}}, "mine: .*run 0, round 1"),
        ({"runs": 1}, "at least 2"),
        ({"horizon": 10**15}, "days"),
    ],
)
def test_bad_input_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        tc.compare(**{"problem": PROBLEM, "policies": {"a": tc.LinTS()}, "horizon": 9, **changes})


def test_a_policy_and_its_twin_are_seldom_said_to_change_places():
    twins = {"one": tc.LinTS(), "other": tc.LinTS(1.001)}
    answers = [tc.compare(PROBLEM, twins, 100, 30, seed).answer() for seed in range(20)]
    assert sum("reverse" in each for each in answers) <= 1
