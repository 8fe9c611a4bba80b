"""`list`: the claims and studies, with the ids that `--only` takes."""

from argparse import Namespace

from theory_check.papers.lee_oh_2024 import load_claims
from theory_check.papers.lee_oh_2024.studies import load_studies


def run(options: Namespace) -> int:
    claims = load_claims() + load_studies()
    width = max(len(claim.id) for claim in claims)
    for claim in claims:
        print(f"{claim.id:{width}}  {claim.title} ({claim.source})")
    return 0
