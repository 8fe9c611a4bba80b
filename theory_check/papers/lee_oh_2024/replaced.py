"""Checks that stored reports name and that no longer exist, with what took their place."""

# These were about a few reals that stood in for vectors or probabilities, or about one step.
_BY_THE_KERNEL = {
    "anti-concentration": "normal-tail",
    "closed-form": "decomposition",
    "concentration": "radius-sum triangle failure-sum",
    "elliptical-potential": "below-logarithm eigenvalues volume",
    "ensemble-regret": "events failure-sum",
    "linphe-equivalence": "running-sums",
    "linphe-regret": "failure-sum",
    "linucb-regret": "conditions failure-sum",
    "markov-step": "regret-split excess-range markov",
    "optimism": "member-chance",
    "other-perturbations": "norm-radius variance-split",
    "regret-scaling": "assembly",
    "ridge-ellipsoid": "error radius",
    "second-moment": "markov chord assembly",
    "sufficient-optimism": "chain",
}

REPLACED = {"faults.constants": "faults.formulas"} | {
    f"{claim}.{check}": f"{claim}.kernel"
    for claim, checks in _BY_THE_KERNEL.items()
    for check in checks.split()
}
