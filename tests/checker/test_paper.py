"""A paper as a value: from Python, from a file, and its share of the error budget."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import theory_check as tc
from theory_check.checker.check import PROFILES
from theory_check.checker.running.planning import chosen_claims, tasks_of
from theory_check.cli import main
from theory_check.papers import PAPER_IDS

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/my_paper.py"
OUR_SUBJECT = re.compile(r"(?i)\b(bandits?|ensembles?|arms?|regret|lints|lee|janz|neurips)\b")
COINS = """
import theory_check as tc
paper = tc.Paper("coins", "Coins")
def heads(rng, runs): return rng.random(runs) < 0.5
for place in range({count}):
    paper.tail("Lemma", id=f"coin-{{place}}", at_most=0.7)(heads)
"""


def coins(folder, count):
    path = folder / "coins.py"
    path.write_text(COINS.format(count=count))
    return path


def test_the_example_paper_gets_a_report_about_itself_alone(tmp_path):
    result = tc.load_paper(EXAMPLE).check(profile="quick", seed=0)
    assert [each.verdict for each in result] == ["proved", "supported", "cited", "supported"]
    assert result.verdict == "supported"
    assert re.search(r"\n  logarithm +proved .*1\.5[5-8]", repr(result))
    assert list(result["random-walk"].premises) == ["theorem-a"]
    assert result.write(tmp_path).exists()
    for page in [*tmp_path.glob("*.md"), tmp_path / "results.json"]:
        assert not OUR_SUBJECT.findall(page.read_text("utf-8")), page.name


def test_the_checker_names_no_paper_and_no_bandit():
    files = (ROOT / "theory_check/checker").rglob("*.py")
    found = {path.name: OUR_SUBJECT.findall(path.read_text("utf-8")) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


def test_a_stored_check_replays_at_its_share_after_the_paper_has_grown(tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["report", f"--paper={coins(tmp_path, 1)}", f"--out={out}", "--jobs=1"]) == 0
    record = json.loads((out / "results.json").read_bytes())
    assert record["paper"] == {"id": "coins", "title": "Coins"}
    assert record["claims"][0]["checks"][0]["false_alarm"] == 5e-7
    coins(tmp_path, 30)
    page = (out / "coin-0.md").read_text("utf-8")
    assert main(shlex.split(re.search(r"theory.check (replay .*)", page)[1])) == 0
    assert "confidence 1 − 5e-7" in capsys.readouterr().out
    assert main(["replay", str(out / "results.json"), "coin-0.statement"]) == 2
    assert "pass --paper" in capsys.readouterr().err


def test_list_names_the_claims_of_a_file(capsys):
    assert main(["list", f"--paper={EXAMPLE}"]) == 0
    assert capsys.readouterr().out.splitlines()[2].split()[0] == "theorem-a"


def shares(paper, profile, only=()):
    plan = tc.Plan(profile)
    tasks = tasks_of(paper, plan, chosen_claims(paper, plan, only))
    return {task.name: task.trial.false_alarm for task in tasks if "/" not in task.name}


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("name", PAPER_IDS)
def test_the_shares_sum_to_the_budget_at_most_and_ignore_what_is_chosen(name, profile, tmp_path):
    added = [replace(each, is_added=True) for each in tc.load_paper(coins(tmp_path, 7)).claims]
    paper = replace(tc.load_paper(name), claims=[*added, *tc.load_paper(name).claims])
    whole = shares(paper, profile, [claim.id for claim in paper.everything])
    assert 1e-6 / 3 < sum(whole.values()) <= 1e-6
    assert shares(paper, profile, ["coin-0", paper.claims[-1].id]).items() <= whole.items()
    assert shares(tc.load_paper(name), profile).items() <= whole.items()


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("", [], "must define one Paper"),
        ("P = tc.Paper('a', 'A')", [], "has no claim"),
        ("P = tc.Paper('a b', 'A')", [], "line 2: the paper id"),
        ("P = tc.Paper('a', 'A', [C, C])", [], "two claims"),
        ("P = tc.Paper('a', 'A', [C], main='b')", [], "'b'"),
        ("P = tc.Paper('a', 'A', studies={'long': [C]})", [], "unknown profile"),
        ("P = tc.Paper('a', 'A', [C])", ["--dim=3"], "take no problem"),
        ("P = tc.Paper('a', 'A', [C])", ["--only=hoeffding"], "choose from lemma-1"),
        ("", ["--paper=lee-oh"], "lee-oh-2024"),
    ],
)
def test_a_malformed_paper_is_refused(tmp_path, capsys, text, more, cause):
    path = tmp_path / "paper.py"
    path.write_text(f"import theory_check as tc; C = tc.lemmas.cite('Lemma 1')\n{text}")
    assert main(["report", f"--paper={path}", f"--out={tmp_path / 'out'}", *more]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
