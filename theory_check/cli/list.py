"""`list`: a paper's claims and studies, with the ids that `--only` takes."""

from argparse import Namespace

from theory_check.papers import DEFAULT_PAPER, load_paper


def run(options: Namespace) -> int:
    paper = load_paper(options.paper or DEFAULT_PAPER)
    paper.require_complete()
    width = max(len(claim.id) for claim in paper.everything)
    for claim in paper.everything:
        print(f"{claim.id:{width}}  {claim.title} ({claim.source})")
    return 0
