import pytest
from markdown_it import MarkdownIt

from theory_check.checker.report.markup import table, typeset

render = MarkdownIt().enable("table").render


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("x*ᵀθ* and θ*", "x*ᵀθ* and θ*"),
        ("‖x‖_V + V_{t−1}", "‖x‖<sub>V</sub> + V<sub>t−1</sub>"),
        ("‖x‖_{V_{t−1}}", "‖x‖<sub>V<sub>t−1</sub></sub>"),
        ("X_iZ_i T^K", "X<sub>i</sub>Z<sub>i</sub> T<sup>K</sup>"),
        ("num_arms <b> [a](b)", "num_arms &lt;b&gt; [a](b)"),
        ("`V_t*`", "<code>V_t*</code>"),
    ],
)
def test_notation_renders_as_meant(text, html):
    assert render(typeset(text)) == f"<p>{html}</p>\n"


def test_a_bar_or_a_line_break_stays_in_its_cell():
    assert "<td>|x| y</td>" in render(table(["a"], [["|x|\ny"]]))
