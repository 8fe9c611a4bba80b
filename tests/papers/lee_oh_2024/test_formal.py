import hashlib
import json
from pathlib import Path

import pytest

from theory_check.checker.provers.kernel import statement_names
from theory_check.cli import main
from theory_check.papers.formal import FOLDER, PROOFS
from theory_check.papers.lee_oh_2024 import CLAIM_IDS, load_claims
from theory_check.papers.lee_oh_2024.replaced import REPLACED
from theory_check.papers.lee_oh_2024.studies import load_studies

CLAIMS = load_claims()

# When one of these changes, read the page's statement and its departures beside the Coq again.
# The page must say no more than Coq does. Only then write the new digest here.
COMPARED = {
    "Definitions.v": "12cd0eef",
    "concentration": "91d62505",
    "optimism": "dccea043",
    "linphe-equivalence": "7902f8d3",
    "regret-scaling": "c43b83d1",
    "ensemble-regret": "5c2bde47",
    "linphe-regret": "934a5aaf",
    "linucb-regret": "4021474a",
    "closed-form": "4162bb3d",
    "self-normalised": "07ae86a2",
    "ridge-ellipsoid": "9dda09db",
    "gaussian-norm": "cdc0ad90",
    "sufficient-optimism": "1e7c04aa",
    "anti-concentration": "cab54943",
    "hoeffding": "3c2974cf",
    "elliptical-potential": "938cebe9",
    "markov-step": "468d6c34",
    "other-perturbations": "752610ac",
    "second-moment": "d7ccdb66",
}


def digest(*texts):
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode()).hexdigest()[:8]


def theorems(claim):
    checks = [check for check in claim.checks if check.kind == "kernel"]
    return [control.changes["falsified"] for check in checks for control in check.controls]


def digests():
    found = {"Definitions.v": digest(PROOFS.text("Definitions"))}
    for claim in filter(theorems, CLAIMS):
        formal = [PROOFS.definition("Statements", each.name) for each in theorems(claim)]
        found[claim.id] = digest(claim.statement, *formal)
    return found


def test_each_page_has_been_compared_with_its_coq_statements():
    assert digests() == COMPARED


def test_every_coq_statement_is_on_a_page_and_one_claim_has_none():
    assert {each.name for claim in CLAIMS for each in theorems(claim)} == {*statement_names(PROOFS)}
    assert [claim.id for claim in CLAIMS if not theorems(claim)] == ["smaller-ensemble"]


def test_each_claim_has_its_argument_in_words_and_refers_to_what_exists():
    assert {page.stem for page in FOLDER.glob("*.md")} == {*CLAIM_IDS, "README"}
    for claim in CLAIMS:
        assert claim.steps
        assert set(claim.rests_on) <= set(CLAIM_IDS)
        assert claim.headline in {"", *(check.id for check in claim.checks)}


def test_a_replaced_check_is_gone_and_its_replacement_exists():
    names = {f"{each.id}.{check.id}" for each in CLAIMS + load_studies() for check in each.checks}
    assert set(REPLACED.values()) <= names
    assert not names & REPLACED.keys()


def test_replaying_a_replaced_check_names_what_replaced_it(capsys):
    released = Path(__file__).parents[2] / "cli/released/results.json"
    assert main(["replay", str(released), "markov-step.markov", "--jobs=1"]) == 0
    assert "replaced by markov-step.kernel" in capsys.readouterr().out


@pytest.fixture
def report(tmp_path):
    def run(name):
        arguments = ["report", "--profile=quick", "--jobs=1", f"--only={name}", f"--out={tmp_path}"]
        assert main(arguments) == 0
        return json.loads((tmp_path / "results.json").read_bytes())["claims"][0]

    return run


def test_a_claim_is_proved_with_coq_and_supported_without(report, coq, monkeypatch, tmp_path):
    monkeypatch.setenv("THEORY_CHECK_CACHE_MB", "500")
    assert report("regret-scaling")["verdict"] == "proved"
    assert "theorem_2 =" in (tmp_path / "regret-scaling.md").read_text(encoding="utf-8")
    assert "regret-scaling.as-printed" in (tmp_path / "errata.md").read_text(encoding="utf-8")
    monkeypatch.setenv("COQBIN", str(tmp_path))
    assert report("regret-scaling")["verdict"] == "supported"
    assert "as-printed" not in (tmp_path / "errata.md").read_text(encoding="utf-8")


def test_without_coq_the_first_screen_says_what_was_not_run(report, tmp_path):
    claim = report("sufficient-optimism")
    assert (claim["verdict"], claim["checks"][0]["verdict"]) == ("supported", "not-run")
    assert "make proofs" in (tmp_path / "README.md").read_text(encoding="utf-8")[:600]
    assert (tmp_path / "Statements.v").read_bytes() == (FOLDER / "Statements.v").read_bytes()
    assert main(["replay", str(tmp_path / "results.json"), "sufficient-optimism.kernel"]) == 0
