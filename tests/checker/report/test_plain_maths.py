"""Formulas that a sentence writes in Unicode, as index.html typesets them."""

import re

import pytest

from theory_check.checker.report.markup import typeset
from theory_check.checker.report.web_page import web_page


def shown(sentence):
    page = web_page("", {"page.md": typeset(sentence)}, dict)
    return re.search(r"<p>(.*)</p>", page)[1]


def outline(sentence):
    """The text with each formula in ⟦ ⟧, and a root's reach in { }."""
    text = shown(sentence).replace("<msqrt>", "√{").replace("</msqrt>", "}")
    text = re.sub(r"<math[^>]*>", "⟦", text).replace("</math>", "⟧")
    return re.sub(r"<[^>]*>", "", text).replace("⟧⟦", "")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Let λ ≥ 1, and play T rounds.", "Let ⟦λ≥1⟧, and play ⟦T⟧ rounds."),
        ("The noise is σ-sub-Gaussian.", "The noise is ⟦σ⟧-sub-Gaussian."),
        ("A draw from N(0, I) (with m = 1,000).", "A draw from ⟦N(0,I)⟧ (with ⟦m=1,000⟧)."),
        ("It is √(2·(d + 1))·S or √T.", "It is ⟦√{2⋅(d+1)}⋅S⟧ or ⟦√{T}⟧."),
        ("The reach of √dT is not plain.", "The reach of ⟦√dT⟧ is not plain."),
        ("It has δ ≤ 5% of runs.", "It has ⟦δ≤5%⟧ of runs."),
    ],
)
def test_formulas_are_found_and_keep_their_meaning(sentence, expected):
    assert outline(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "I ran a test in Appendix B, with Z3, on 3 of 4 arms.",
        "It is 2.5 times LinTS's regret, i.e. ≤ 10% more.",
        "The file x_train has 1/2 of a GB.",
    ],
)
def test_english_stays_text(sentence):
    assert shown(sentence) == sentence


def test_scripts_and_accents_keep_their_places():
    tags = re.findall(r"<(msub|msup|mover)\b", shown("‖θ̃‖_{V_t} ≤ x*ᵀV⁻¹x"))
    assert tags == ["mover", "msub", "msub", "msup", "msup"]


def test_a_formula_that_tex_refuses_stays_as_it_was_written():
    assert shown("x_1_2") == "x<sub>1</sub><sub>2</sub>"
