import json
import re
import sys
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

from theory_check.checker.check import Check, Control, Erratum, Plan
from theory_check.checker.claim import Claim, cite
from theory_check.checker.combining import all_of
from theory_check.checker.model import BasePaper
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.plots import Plot, Series
from theory_check.checker.report import contents
from theory_check.checker.report.contents import render
from theory_check.checker.report.terminal import print_summary
from theory_check.checker.running.planning import chosen_claims, tasks_of
from theory_check.checker.running.run import run
from theory_check.papers import load_paper

REFERENCE = Path(__file__).parents[3] / "reports/reference"
PACKAGE = Path(__file__).parents[3] / "theory_check"


def unfolded(page):
    innermost = r"^<details><summary>([^\n]*)</summary>$(?:(?!^<details>).)*?^</details>$"
    while (shorter := re.sub(innermost, r"\1", page, flags=re.DOTALL | re.MULTILINE)) != page:
        page = shorter
    return page


def require_short(pages):
    lengths = {
        name: len(unfolded(page).replace("|", " ").split())
        for name, page in pages.items()
        if name.endswith(".md") and name != "errata.md"
    }
    assert 0 < lengths.pop("README.md") <= 700
    assert {name: words for name, words in lengths.items() if words > 450} == {}


@pytest.mark.parametrize("name", ["reference", "janz-2026"])
def test_a_committed_report_is_short_and_has_todays_checks(name):
    folder = REFERENCE.with_name(name)
    require_short({path.name: path.read_text("utf-8") for path in folder.glob("*.md")})
    record = json.loads((folder / "results.json").read_bytes())
    stored = [check for each in record["claims"] + record["studies"] for check in each["checks"]]
    paper, plan = load_paper(record["paper"]["id"]), Plan(record["profile"])
    tasks = tasks_of(paper, plan, chosen_claims(paper, plan))
    planned = {task.name for task in tasks if task.check and "/" not in task.name}
    assert {check["id"] for check in stored} == planned, "run make reference"
    assert "not-run" not in {check["verdict"] for check in stored}


def test_the_reference_report_folds_nothing_vital():
    pages = {path.name: path.read_text("utf-8") for path in REFERENCE.glob("*.md")}
    shown, record = unfolded(pages["README.md"]), (REFERENCE / "results.json").read_bytes()
    assert "**Theorem 1 holds.**" in shown[:400]
    assert shown.count("(errata.md#") == len(json.loads(record)["errata"])
    assert [
        each for each in json.loads(record)["claims"] if f"({each['id']}.md)" not in shown
    ] == []
    for words in ("figures/map.png", "times", "at most 1%", "1e-6", "arXiv, which"):
        assert words in shown


def test_a_summary_leads_to_every_page_of_a_long_paper(written, claim):
    claims = [claim(f"l{n}", f"Lemma {n}") for n in range(27)]
    pages = written(*claims, studies={"full": [claim("s", "study")]})
    assert all(f"({name}.md)" in pages["README.md"] for name in ["s", *(c.id for c in claims)])
    assert "(l26.md)" not in unfolded(pages["README.md"])


@pytest.mark.parametrize(
    ("lemma", "theorem", "opening"),
    [
        (1, 1, "Theorem 2 passed its tests, but this run did not prove it.** This result and its "
               "lemmas passed all 6 checks"),
        (50, 1, "Theorem 2 passed its tests, but this run did not prove it.** This result and its "
                "lemmas passed 3 of 6 checks"),
        (1, 500, "Theorem 2 is refuted.** The check"),
        (500, 1, "This run could not settle Theorem 2.** It rests on what this run refuted: "
                 "[Lemma 1](lemma.md)"),
    ],
)  # fmt: skip
def test_the_summary_opens_with_this_runs_answer(written, claim, lemma, theorem, opening):
    main = claim("theorem", "Theorem 2 and Lemma 3", theorem, rests_on=["lemma"])
    pages = written(claim("lemma", "Lemma 1", lemma), main, main="theorem", main_name="Theorem 2")
    summary = pages["README.md"]
    assert summary.startswith(f"# My paper\n\n**{opening}")
    assert ("nothing wrong" in summary) == (lemma == theorem)


def test_a_report_names_only_its_own_paper_and_what_it_trusts(written, claim):
    pages = written(claim("lemma", "Lemma 7"), cite("Theorem D.2"))
    prose = " ".join(page for name, page in pages.items() if name.endswith(".md"))
    assert not re.search(r"Lee|ensemble|\barms?\b|regret|Theorem 1|Coq", prose)
    assert "Taken on trust: [Theorem D.2]" in unfolded(pages["README.md"])
    assert re.search("at most 1%.* 1e-6", unfolded(pages["README.md"]))


def test_a_claims_page_has_its_numbers_in_a_table(written, claim):
    shown = unfolded(written(claim("lemma", "Lemma 7", hits=3))["lemma.md"])
    assert "In 0.3% of 1,000 runs, it failed. The claim allows 5%." in shown
    assert "| 0.3% | ≤&nbsp;5% | 🔵&nbsp;supported |" in shown
    assert (
        "| Half the constant | share of runs in which it failed | 50% | ≤&nbsp;5% | caught |"
        in shown
    )


def measuring(name, quantity, **cases):
    """A check with a case for each (found, least)."""

    def test(trial, verdict=Verdict.SUPPORTED):
        margins = {case: Margin(*each, quantity=quantity) for case, each in cases.items()}
        return all_of(
            {
                case: Outcome(verdict, f"It was {each.found}.", margin=each, blind_spot="Noise.")
                for case, each in margins.items()
            }
        )

    return Check(name, "exact", name, test, [Control("c", "Wrong", {"verdict": Verdict.REFUTED})])


def test_a_page_leads_with_the_closest_case_of_the_headlines_quantity(written):
    checks = [
        measuring("wide", "share", a=(0.138, 0.0397)),
        measuring("near", "share", a=(0.3, 0.15), b=(0.154, 0.15)),
        measuring("other", "exponent", a=(1, 1)),
    ]
    page = written(Claim("a", "A", "", checks, headline="wide"))["a.md"]
    assert "## How close it came\n\nIt was 0.154. Closest case: “b”.\n" in page
    assert "| near | enumeration | share | 0.154 | ≥&nbsp;0.15 |" in page
    assert "- [The first check](#a.near): Noise." in page


def test_a_page_shows_its_headline_when_two_other_checks_come_closer(written):
    found = {"own": 0.9, "near": 0.2, "nearer": 0.11, "far": 0.95}
    checks = [measuring(name, "share", a=(each, 0.1)) for name, each in found.items()]
    page = unfolded(written(Claim("a", "A", "", checks, headline="own"))["a.md"])
    assert re.findall(r"^\| (\w+) \| enumeration", page, re.MULTILINE) == ["nearer", "near", "own"]


def test_a_fold_gives_the_limits_of_the_case_that_it_quotes(written):
    def case(found):
        margin = Margin(found, most=1, limits=(found - 0.1, found + 0.1), quantity="share")
        return Outcome(Verdict.SUPPORTED, f"It was {found}.", margin=margin)

    def test(trial, verdict=Verdict.SUPPORTED):
        return all_of({"a": case(0.3), "b": case(0.7)}).having(verdict=verdict)

    check = Check("c", "exact", "c", test, [Control("c", "Wrong", {"verdict": Verdict.REFUTED})])
    page = written(Claim("a", "A", "", [check]))["a.md"]
    assert "It was 0.3. That is one of 2 cases: “a”. The 99% limits are 0.2 and 0.4." in page


@pytest.mark.parametrize(("found", "is_shown"), [(0.71, True), (0.5, False)])
def test_an_illustration_past_its_limit_is_not_folded_away(written, found, is_shown):
    seen = Outcome(Verdict.ILLUSTRATION, f"It was {found}.", margin=Margin(found, most=0.6))
    checks = [measuring(name, "share", a=(0.3, 0.1)) for name in "ab"]
    checks.append(Check("wide", "exact", "wide", lambda trial: seen))
    page = unfolded(written(Claim("a", "A", "", checks))["a.md"])
    assert (f"is no evidence. It was {found}." in page) == is_shown


def proof(name="kernel"):
    def test(trial, verdict=Verdict.PROVED):
        return Outcome(verdict, "Coq checked every step.", formal=["forall n, n = n"])

    control = Control("false", "A clash of types", {"verdict": Verdict.REFUTED})
    return Check(name, "kernel", f"The {name} statement", test, [control])


def pages_with_coq(*claims, **fields):
    paper = BasePaper("mine", "Mine", claims, **fields)
    return {name: page.decode() for name, page in render(run(paper, Plan()), 1).items()}


def test_what_coq_proves_is_kept_apart_from_the_paper_and_the_examples():
    def example(trial):
        return Outcome(Verdict.REFUTED, "Take n = 2.")

    errata = [Erratum(name, name, "", "", "", example, proof="negation") for name in ("a", "b")]
    checks = [proof(), proof("negation")]
    claim = Claim("t", "T", "", checks, "Theorem 2", errata=errata, departures=["It has n > 2."])
    claim.other_argument = "It uses induction."
    pages = pages_with_coq(claim, main="t", url="https://example.org/a (b)")
    assert "**Theorem 2, once corrected, holds.**" in pages["README.md"]
    assert "partly by other arguments" in unfolded(pages["README.md"])
    assert "(https://example.org/a%20%28b%29)" in pages["README.md"]
    assert "Controls caught: –." in pages["README.md"]
    assert "## Verdict: ✅&nbsp;proved once corrected" in pages["t.md"]
    assert "n > 2" in pages["t.md"].partition("## Where Coq's statement differs")[2]
    assert "every step" not in pages["errata.md"]
    links = {link for page in pages.values() for link in re.findall(r"\((\w+\.md)#(.*?)\)", page)}
    assert {("errata.md", "erratum.b"), ("t.md", "t.negation")} <= links
    assert all(f'<a id="{anchor}">' in pages[page] for page, anchor in links)


def test_a_simulation_that_contradicts_coq_blames_the_code(claim):
    contradicted = claim("t", "Theorem 1", hits=500)
    contradicted.add(proof())
    pages = pages_with_coq(contradicted, strays=["lost"])
    for name in ("README.md", "t.md"):
        assert "the fault is in the code" in unfolded(pages[name])
    assert "not checked: `lost`" in unfolded(pages["README.md"])


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.md.jinja")), ids=lambda path: path.name)
def test_no_template_can_get_round_the_escaping(path):
    """Joined to Markdown by ~, a text would be escaped as HTML only."""
    tree = Environment().parse(path.read_text("utf-8"))
    assert not list(tree.find_all(nodes.Concat))
    assert "safe" not in {each.name for each in tree.find_all(nodes.Filter)}


def test_a_figure_is_drawn_once_for_its_data(tmp_path, monkeypatch):
    def files(height, use_cache):
        plot = Plot("t", "x", "y", [Series("s", [1, 2], [1, height])])
        check = Check("c", "exact", "c", lambda trial: Outcome(Verdict.SUPPORTED, "", plot=plot))
        results = run(BasePaper("p", "P", [Claim("a", "A", "", [check])]), Plan())
        return render(results, 1, use_cache)

    drawn = []
    monkeypatch.setattr(contents, "draw", lambda plot: drawn.append(plot) or b"%d" % len(drawn))
    monkeypatch.setattr("theory_check.checker.machine.store.cache_folder", lambda: tmp_path)
    monkeypatch.setenv("THEORY_CHECK_CACHE_MB", "1")
    assert files(2, use_cache=False)["figures/a.c.png"] == b"1"
    assert not list(tmp_path.iterdir())
    pictures = [files(height, use_cache=True)["figures/a.c.png"] for height in (2, 3, 2)]
    assert pictures == [b"2", b"3", b"2"]


def test_the_record_has_the_tables(written, claim):
    (stored,) = json.loads(written(claim("lemma", "Lemma 7"))["results.json"])["claims"]
    assert stored["checks"][0]["tables"] == [
        {"caption": "Counts", "header": ["n"], "rows": [["7"]]}
    ]


def test_a_narrow_terminal_cuts_no_id(claim, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    name = "a-long-name-for-the-elliptical-potential"
    print_summary(Paper("mine", "Mine", [claim(name, "Lemmas 10 and 11, and Remark 3")]).check())
    assert name in capsys.readouterr().out


def test_the_terminal_ends_with_the_verdict_and_the_file(claim, capsys):
    paper = Paper("mine", "Mine", [claim("a", "Theorem 1"), claim("b", "Lemma 2", 500)], main="a")
    print_summary(paper.check())
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "Theorem 1 passed its tests, but this run did not prove it; of 2 claims, 1 is supported "
        "and 1 is refuted.",
        "Open index.html, or README.md beside it.",
    ]


def test_a_report_is_written_where_graphviz_does_not_load(written, claim, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    pages = written(claim("a", "Lemma 1"), claim("b", "Lemma 2", rests_on=["a"]))
    assert "The map of the argument is left out" in pages["README.md"]
    assert "map.png" not in pages["README.md"]
