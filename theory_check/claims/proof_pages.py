"""Reading the numbered steps of a proof page.

A step is one item of the page's numbered list. Its line "Checked by `a`, `b`." names checks of the
claim, and its line "Cited: …" names a result that is taken on trust.
"""

import re
from pathlib import Path

from theory_check.evidence.model import Step

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the pages inside the package, and a checkout beside it.
FOLDER = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


def read_page(claim_id: str) -> str:
    return (FOLDER / f"{claim_id}.md").read_text(encoding="utf-8")


def named_checks(text: str) -> list[str]:
    lines = re.findall(r"^ *(?:Also c|C)hecked by (.*)$", text, re.MULTILINE)
    return re.findall(r"`([^`]+)`", " ".join(lines))


def read_steps(page: str) -> list[Step]:
    steps = []
    for item in re.findall(r"^\d+\. (.*(?:\n(?: +.*|(?=\n )))*)", page, re.MULTILINE):
        cited = re.search(r"^ *Cited: (.*)$", item, re.MULTILINE)
        prose = re.sub(r"^ *(Checked by|Cited:) .*$", "", item, flags=re.MULTILINE)
        steps.append(Step(" ".join(prose.split()), named_checks(item), cited[1] if cited else ""))
    return steps
