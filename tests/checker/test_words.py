import pytest

from theory_check.checker.words import verbatim


@pytest.mark.parametrize(
    ("text", "shown"), [("a`b", "`a'b`"), ("a\x1b[0m\n\n b", "`a [0m b`"), ("", "` `")]
)
def test_a_users_text_stays_in_one_code_span(text, shown):
    assert verbatim(text) == shown
