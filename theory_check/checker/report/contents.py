"""The files of a report."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from typing import TypeVar

from theory_check.checker.machine.store import Store, size_limit, trim
from theory_check.checker.machine.workers import Workers
from theory_check.checker.model import BaseClaim, BasePaper
from theory_check.checker.report.argument_map import argument_maps, draw_map
from theory_check.checker.report.evidence import all_plots
from theory_check.checker.report.figures import draw
from theory_check.checker.report.markup import one_line
from theory_check.checker.report.pages import fill
from theory_check.checker.report.record import plain_data, results_json
from theory_check.checker.report.web_page import WEB_PAGE, web_page
from theory_check.checker.results import Results

Data = TypeVar("Data")
Picture = TypeVar("Picture")


def page_names(paper: BasePaper, claims: Sequence[BaseClaim]) -> list[str]:
    pages = ["README.md", WEB_PAGE, "results.json", "errata.md"]
    return [*pages, *(f"{claim.id}.md" for claim in claims), *_formal_files(paper, claims)]


def render(results: Results, jobs: int, use_cache: bool = False) -> dict[str, bytes]:
    """Each file's contents, by its path in the folder."""
    record, paper = results_json(results), _subject(results)
    results = replace(results, paper=paper)
    own = [each for each in results.claims if each.claim.id not in paper.beyond]
    derived = [each for each in results.claims if each.claim.id in paper.beyond]
    limit = size_limit() if use_cache else 0
    store = Store.of_source("checker/report/", "checker/words.py") if limit else None
    plots = {path: plot for each in results for path, plot in all_plots(each).items()}
    figures = _drawn(draw, plots, Workers(jobs), store)  # the pages are written meanwhile
    try:
        maps, no_map = dict(_drawn(draw_map, argument_maps(own, paper), Workers(), store)), ""
    except ImportError as error:  # Graphviz's wheel needs libraries that a bare Linux lacks
        maps, no_map = {}, str(error)

    values = {"results": results, "paper": paper, "own": own, "derived": derived}
    pages = {"README.md": fill("summary.md.jinja", maps=maps, no_map=no_map, **values)}
    if any(each.claim.errata or each.claim.remarks for each in results.claims):
        pages["errata.md"] = fill("errata.md.jinja", **values)
    for template, group in (("claim", [*own, *derived]), ("study", results.studies)):
        for each in group:
            pages[f"{each.claim.id}.md"] = fill(f"{template}.md.jinja", result=each, **values)
    formal = _formal_files(paper, [each.claim for each in results.claims])
    sources = {name: fill("source.md.jinja", name=name, text=text) for name, text in formal.items()}
    contents = fill("contents.md.jinja", pages=pages, sources=sources, **values)
    images = cache(lambda: dict(figures) | {path: png for path, (png, _) in maps.items()})
    svgs = {path: svg for path, (_, svg) in maps.items()}
    whole = web_page(one_line(paper.title), pages | sources, images, contents, svgs)
    texts = pages | formal | {"results.json": record, WEB_PAGE: whole}
    if limit:
        trim(limit)
    return images() | {name: text.encode() for name, text in texts.items()}


def _drawn(
    drawing: Callable[[Data], Picture],
    data: Mapping[str, Data],
    workers: Workers,
    store: Store | None,
) -> Iterator[tuple[str, Picture]]:
    """Start on a picture of each item. The cache keeps one by its data, from whichever run."""
    libraries = version("matplotlib"), version("pygraphviz")
    keys = {path: (libraries, json.dumps(plain_data(each))) for path, each in data.items()}
    cached = {path: kept for path, key in keys.items() if store and (kept := store.get(key))}
    jobs = [partial(_labelled, path, drawing, data[path]) for path in data if path not in cached]

    def collect(fresh: Iterator[tuple[str, Picture]]) -> Iterator[tuple[str, Picture]]:
        pictures = dict(cached)
        for path, picture in fresh:
            pictures[path] = picture
            if store:
                store.put(keys[path], picture)
        yield from ((path, pictures[path]) for path in data)

    return collect(workers.run(jobs))


def _labelled(path: str, drawing: Callable[[Data], Picture], item: Data) -> tuple[str, Picture]:
    return path, drawing(item)


def _subject(results: Results) -> BasePaper:
    """A run of a user's claims alone is no report on the paper that they were added to."""
    paper = results.paper
    if all(each.claim.is_added for each in results):
        kept = ("claims", "is_built_in", "file", "claim_files", "strays")
        return BasePaper("yours", "Your claims", **{name: getattr(paper, name) for name in kept})
    return paper


def _formal_files(paper: BasePaper, claims: Sequence[BaseClaim]) -> dict[str, str]:
    if paper.proofs and any(check.kind == "kernel" for claim in claims for check in claim.checks):
        folder = paper.proofs.folder
        return {name: (folder / name).read_text(encoding="utf-8") for name in paper.trusted_files}
    return {}
