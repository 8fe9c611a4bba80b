"""The report from end to end, as a user runs it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from theory_check.bandits import theory
from theory_check.cli import main
from theory_check.papers.lee_oh_2024 import CLAIM_IDS, formulas


def stored(folder):
    return json.loads((folder / "results.json").read_bytes())


def run_quick(out, *arguments):
    return main(["report", "--profile=quick", "--jobs=1", f"--out={out}", *arguments])


@pytest.fixture
def report(quick_report):
    return quick_report


def test_every_claim_holds_and_every_link_leads_somewhere(report):
    claims = stored(report)["claims"]
    assert [claim["id"] for claim in claims] == list(CLAIM_IDS)
    assert {claim["verdict"] for claim in claims} == {"supported"}  # without Coq
    pages = " ".join(page.read_text(encoding="utf-8") for page in report.glob("*.md"))
    files = {path.relative_to(report).as_posix() for path in report.rglob("[!.]*.*")}
    assert "\\_{" not in pages
    assert set(re.findall(r"\]\((?!https:)([^)#]+)", pages)) == files - {"index.html"}


def test_workers_and_other_claims_change_nothing(report, tmp_path):
    chosen = ["closed-form", "ridge-ellipsoid"]
    assert run_quick(tmp_path, *(f"--only={name}" for name in chosen)) == 0
    expected = [claim for claim in stored(report)["claims"] if claim["id"] in chosen]
    assert stored(tmp_path)["claims"] == expected
    assert stored(tmp_path)["partial"]
    assert "partial" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_the_command_on_a_page_repeats_its_check(report, monkeypatch, capsys):
    monkeypatch.chdir(report.parents[1])
    page = (report / "hoeffding.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^python -m theory_check (.*)$", page, re.MULTILINE)
    assert main([*shlex.split(command), "--jobs=1"]) == 0
    assert "exactly what the report recorded" in capsys.readouterr().out


def test_replay_notices_a_record_that_it_cannot_repeat(report, tmp_path, capsys):
    altered = tmp_path / "results.json"
    altered.write_text(json.dumps({**stored(report), "seed": 1}))
    assert main(["replay", str(altered), "concentration.exact-law", "--jobs=1"]) == 3
    assert main(["replay", str(altered), "concentration.exact"]) == 2
    assert "did you mean concentration.exact-law" in capsys.readouterr().err


def test_an_erratum_replays_without_changing_the_status(report):
    errata = stored(report)["errata"]
    assert [bool(each["witness"]) for each in errata] == [True] * 3
    assert main(["replay", str(report / "results.json"), errata[-1]["id"]]) == 0


def test_every_monte_carlo_check_says_what_it_can_see(report):
    checks = [check for claim in stored(report)["claims"] for check in claim["checks"]]
    sampled = [check for check in checks if check["kind"] == "monte-carlo"]
    assert all(check["samples"] and check["detects"] for check in sampled)
    assert 0 < sum(check["false_alarm"] for check in sampled) <= 1e-6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "right", "wrong", "claim"),
    [
        (theory, "rounds) + 2 * log", "rounds) + 3 * log", "self-normalised"),
        (formulas, "linucb_radius(setting), 1)", "linucb_radius(setting), 2)", "linucb-regret"),
        (formulas, "1 / (2 * (reading", "1 / (4 * (reading", "optimism"),
        (formulas, "norm_radius(setting.dim, ", "norm_radius(0, ", "concentration"),
    ],
    ids=["beta", "linucb", "members", "gamma"],
)
def test_a_wrong_constant_in_the_theory_changes_the_status(tmp_path, module, right, wrong, claim):
    # The module is spoiled as it loads, so that the engine's compiled code can be reused.
    file = Path(module.__file__)
    source = file.read_text(encoding="utf-8")
    assert source.count(right) == 1
    (tmp_path / file.name).write_text(source.replace(right, wrong), encoding="utf-8")
    code = (
        "import sys, importlib.machinery as machinery, theory_check.cli as cli\n"
        "class Spoiled:\n"
        "    def find_spec(name, *_):\n"
        f"        if name == '{module.__name__}':\n"
        "            return machinery.PathFinder.find_spec(name, ['.'])\n"
        "sys.meta_path.insert(0, Spoiled)\n"
        "sys.exit(cli.main(sys.argv[1:]))"
    )
    arguments = ["report", "--profile=quick", "--jobs=1", "--out=out", f"--only={claim}"]
    status = subprocess.run([sys.executable, "-c", code, *arguments], cwd=tmp_path).returncode
    (found,) = stored(tmp_path / "out")["claims"]
    # Coq's proof is of the page's statement only while the page is unchanged.
    is_blamed_on_code = status == 3 and "the fault is in the code" in found["evidence"]
    assert is_blamed_on_code or (status, found["verdict"]) == (1, "refuted")


def test_a_page_says_what_was_not_tested_at_the_users_problem(tmp_path):
    assert run_quick(tmp_path, "--only=linucb-regret", "--horizon=300", "--delta=1e-6") == 0
    page = (tmp_path / "linucb-regret.md").read_text("utf-8")
    assert "of θ\\* (at δ = 0.05) |" in page
    assert "with probability ≤ 2δ (not at your problem)" in page
    assert re.search(r"confidence radius of 1.*\(at δ = 0.05\)", page)


def test_a_terminal_without_greek_still_gets_its_answer():
    command = [sys.executable, "-m", "theory_check", "list"]
    printed = subprocess.run(
        command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (printed.returncode, b"concentration" in printed.stdout) == (0, True)


def test_a_solver_that_gives_up_leaves_the_rest_of_the_report(tmp_path, monkeypatch):
    monkeypatch.setattr("theory_check.checker.provers.smt.STEP_LIMIT", 1)
    assert run_quick(tmp_path, "--only=smaller-ensemble", "--only=hoeffding") == 3
    verdicts = [claim["verdict"] for claim in stored(tmp_path)["claims"]]
    assert verdicts == ["supported", "inconclusive"]
    assert "gave up" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_an_interrupted_run_leaves_the_earlier_report(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    run_quick(tmp_path, "--only=concentration")
    before = stored(tmp_path)
    monkeypatch.setattr("theory_check.cli.report.render", interrupt)
    assert run_quick(tmp_path, "--only=concentration", "--seed=1") == 130
    assert stored(tmp_path) == before


@pytest.mark.parametrize("arguments", ["list", "bounds --dim=2 --num-arms=2 --horizon=9"])
def test_light_commands_load_neither_numba_nor_matplotlib(arguments):
    code = f"import sys, theory_check.cli as c; c.main({arguments.split()}); print(*sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numba", "matplotlib"} & set(printed.stdout.split())
