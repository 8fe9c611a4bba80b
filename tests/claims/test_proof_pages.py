import re

import pytest

from theory_check.claims import CLAIM_IDS, load_claims
from theory_check.claims.proof_pages import FOLDER, named_checks, read_page, read_steps
from theory_check.evidence.model import Step

# These tie the toolkit's own figures to the page, and are no step of an argument.
OF_THE_TOOLKIT = {"display", "rounded-size", "ceiling"}

each_claim = pytest.mark.parametrize("claim", load_claims(), ids=CLAIM_IDS)


def test_there_is_a_page_for_each_claim_and_no_other():
    assert {page.stem for page in FOLDER.glob("*.md")} == {*CLAIM_IDS, "README"}


@each_claim
def test_a_page_names_exactly_its_claims_checks(claim):
    assert set(named_checks(read_page(claim.id))) == {check.id for check in claim.checks}


@each_claim
def test_every_step_has_grounds_and_every_proof_has_a_step(claim):
    assert len(claim.steps) == len(re.findall(r"^\d+\. ", read_page(claim.id), re.MULTILINE)) > 0
    assert all(step.checks or step.cites for step in claim.steps)
    proofs = {check.id for check in claim.checks if check.kind in ("symbolic", "smt", "interval")}
    assert proofs - OF_THE_TOOLKIT <= {name for step in claim.steps for name in step.checks}


@each_claim
def test_a_claim_refers_only_to_what_exists(claim):
    assert set(claim.rests_on) <= set(CLAIM_IDS)
    assert claim.headline in {"", *(check.id for check in claim.checks)}


def test_steps_are_read_with_their_grounds():
    page = (
        "Intro.\n\n1. One\n   more.\n   Checked by `a`, `b`.\n2. Two.\n   Cited: "
        "Euler.\n\nAlso checked by `c`.\n"
    )
    assert read_steps(page) == [Step("One more.", ["a", "b"]), Step("Two.", [], "Euler.")]
    assert named_checks(page) == ["a", "b", "c"]
