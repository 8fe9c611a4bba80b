import json

import pytest

from theory_check.cli import main

HEAD = """
import sympy, sys, threading, theory_check as tc
from hypothesis import strategies as st
LOCK = threading.Lock()  # which cannot be sent to a worker
x = sympy.Symbol("x", real=True)
def square(trial, factor=2):
    return LOCK and tc.lemmas.prove([], factor * x <= x**2 + 1, "all real x")
def negative(trial, gap=0):
    return tc.lemmas.search(trial, st.integers(1, 9), lambda n: (gap - n, -n), 20)
CONTROL = tc.Control("three", "<script>", {"factor": 3})
def claim(test=square, kind="smt", controls=(CONTROL,), id="mine", **options):
    check = tc.Check("only", kind, "It holds", test, controls)
    return tc.Claim(id, "<b>Mine", "[a](b)", [check], **options)
"""


def report(folder, line, *more):
    (folder / "claims.py").write_text(HEAD + line)
    return main(
        [
            "report",
            f"--claims={folder / 'claims.py'}",
            f"--out={folder / 'out'}",
            "--only=mine",
            "--profile=quick",
            "--jobs=1",
            *more,
        ]
    )


@pytest.mark.parametrize(
    ("line", "status", "verdict", "words"),
    [
        ("C = claim()", 0, "proved", "\\<script>"),
        (
            "C = claim(lambda trial, factor=0: square(trial, {0: 2}[factor]))",
            3,
            "inconclusive",
            "three was not",
        ),
        (
            "C = claim(lambda trial, **_: tc.lemmas.probability_at_most(trial, [True], 0.5, ''))",
            3,
            "inconclusive",
            "share of the error budget",
        ),
        ("C = claim(controls=[])", 3, "inconclusive", "no control"),
        ("C = claim(rests_on=['hoeffding'])", 0, "supported", "(hoeffding.md)"),
        ("C = claim(lambda trial, **changes: True)", 3, "inconclusive", "not an Outcome"),
        ("C = claim(lambda trial, **changes: sys.exit(0))", 3, "inconclusive", "SystemExit"),
        (
            "C = claim(negative, 'property', [tc.Control('a', 'b', {'gap': 1})])",
            0,
            "supported",
            "example = 1",
        ),
    ],
)
def test_a_users_claim_is_judged_as_ours_are(tmp_path, line, status, verdict, words):
    assert report(tmp_path, line) == status
    assert (
        json.loads((tmp_path / "out/results.json").read_bytes())["claims"][0]["verdict"] == verdict
    )
    page = (tmp_path / "out/mine.md").read_text(encoding="utf-8")
    assert words in page
    assert page.startswith("# \\<b>Mine")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no Claim"),
        ("1 / 0", "line 14: ZeroDivisionError"),
        ("C = claim(controls=[tc.Control('k', '', {'typo': 1})])", "keywords are factor"),
        ("def (", "SyntaxError"),
        ("C = [claim(), claim()]", "two claims"),
        ("C = claim(id='../mine')", "a–z"),
        ("C = claim(id='optimism')", "already uses"),
        ("C = claim(id='readme')", "already uses"),
        ("C = claim(kind='guess')", "unknown kind"),
        ("C = claim(controls=CONTROL)", "list of tc.Control"),
        ("C = claim(rests_on=['nothing'])", "nothing"),
        ("C = claim(rests_on=['mine'])", "one another"),
    ],
)
def test_a_malformed_file_is_refused(tmp_path, capsys, line, cause):
    assert report(tmp_path, line) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
