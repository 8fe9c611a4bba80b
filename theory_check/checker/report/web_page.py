"""index.html: every page of the report in one file, which needs no network and no script."""

import base64
import html
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, groupby
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from theory_check.checker.outcome import Verdict
from theory_check.checker.report.maths import mathml
from theory_check.checker.report.pages import TEMPLATES, badge
from theory_check.checker.report.plain_maths import END, SUB, SUP, typeset_sentence

WEB_PAGE = "index.html"
_MARKS = {"<sub>": SUB, "<sup>": SUP, "</sub>": END, "</sup>": END}
_MANY_COLUMNS, _TOO_MANY_COLUMNS = 4, 9  # for a phone, and for any screen


def web_page(
    title: str,
    pages: Mapping[str, str],
    images: Callable[[], Mapping[str, bytes]],
    contents: str = "",
    maps: Mapping[str, str] | None = None,
) -> str:
    """`pages` and `contents` are Markdown. `maps` has an SVG to show in place of an image.

    `images` is called only once the pages are read, so that the drawing can go on until then.
    """
    reader = _Reader(pages, maps or {})
    parsed = {name.removesuffix(".md"): reader.parse(page) for name, page in pages.items()}
    reader.images = images()
    sections = {
        name: reader.renderer.render(tokens, reader.options, {}) for name, tokens in parsed.items()
    }
    environment = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    page = environment.get_template("index.html.jinja").render(
        title=title, sections=sections, contents=reader.render(contents)
    )
    for verdict in Verdict:  # not every system has a font for the signs
        label = f'<span class="verdict {verdict}">{verdict}</span>'
        page = page.replace(html.unescape(badge(verdict)), label)
    return page


class _Reader(MarkdownIt):
    """Markdown as GitHub reads it, with links and figures that stay inside the one file."""

    images: Mapping[str, bytes]

    def __init__(self, pages: Mapping[str, str], maps: Mapping[str, str]) -> None:
        super().__init__()
        self.pages, self.maps = pages, maps
        self.enable("table").use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,
            allow_digits=False,
            renderer=lambda text, options: _formula(text.strip("`"), options["display_mode"]),
        )
        self.core.ruler.push("label_cells", _label_cells)
        self.core.ruler.push("typeset", _typeset)
        rules: dict[str, Any] = self.renderer.rules  # type: ignore[attr-defined]
        rules |= {"fence": self._fence, "image": self._image, "link_open": self._link}

    def _fence(self, tokens: Sequence[Token], place: int, *_: object) -> str:
        token = tokens[place]
        if token.info == "math":
            return f'<div class="display">{_formula(token.content, True)}</div>\n'
        return f"<pre><code>{html.escape(token.content)}</code></pre>\n"

    def _link(self, tokens: Sequence[Token], place: int, *_: object) -> str:
        target = self.normalizeLinkText(str(tokens[place].attrs["href"]))
        page, _mark, anchor = target.partition("#")
        if page in self.pages:
            target = f"#{anchor or page.removesuffix('.md')}"
        return f'<a href="{html.escape(target)}">'

    def _image(self, tokens: Sequence[Token], place: int, *_: object) -> str:
        path = self.normalizeLinkText(str(tokens[place].attrs["src"]))
        if path in self.maps:
            return self.maps[path]
        data = base64.b64encode(self.images[path]).decode()
        return f'<img alt="{html.escape(_text(tokens[place]))}" src="data:image/png;base64,{data}">'


def _formula(source: str, display: bool) -> str:
    return mathml(source, display) or f'<code class="tex">{html.escape(source)}</code>'


def _text(token: Token) -> str:
    return "".join(each.content for each in token.children or () if each.type != "html_inline")


def _label_cells(state: StateCore) -> None:
    """Give each cell its column's heading, for a screen on which a row must become a list."""
    for place, token in enumerate(state.tokens):
        if token.type == "table_open":
            table, headings = token, list[str]()
        elif token.type == "th_open":
            headings.append(_text(state.tokens[place + 1]))
        elif token.type == "tbody_open":
            labels = cycle(headings)
            if len(headings) >= _MANY_COLUMNS:
                table.attrSet("class", "many" if len(headings) < _TOO_MANY_COLUMNS else "too-many")
        elif token.type == "td_open":
            token.attrSet("data-label", next(labels))


def _typeset(state: StateCore) -> None:
    """The Markdown leaves a sentence's formulas in Unicode, which reads well anywhere."""
    for line in state.tokens:
        children: list[Token] = []
        for is_text, group in groupby(line.children or (), lambda each: bool(_marked(each))):
            if is_text:
                sentence = typeset_sentence("".join(map(_marked, group)))
                children.append(Token("html_inline", "", 0, content=sentence))
            else:
                children += group
        line.children = children


def _marked(token: Token) -> str:
    """Its part of a sentence, if it is text or the edge of a script."""
    if token.type == "html_inline":
        return _MARKS.get(token.content, "")
    return token.content if token.type == "text" else ""
