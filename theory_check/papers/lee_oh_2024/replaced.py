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

_RENAMED = {
    "ensemble-regret.hypotheses": "ensemble-regret.given-the-past",
    "ensemble-regret.uniform-in-d": "ensemble-regret.uniform-order",
    "faults.constants": "faults.wrong-formulas",
    "faults.formulas": "faults.wrong-formulas",
    "gaussian-norm.sampled": "gaussian-norm.length",
    "linphe-regret.hypotheses": "linphe-regret.given-the-past",
    "other-perturbations.sampled-lift": "other-perturbations.lift",
    "other-perturbations.sampled-norm": "other-perturbations.length",
    "self-normalised.display": "self-normalised.mixture",
}

_DISPLAYS = (
    "concentration ensemble-regret linphe-regret linucb-regret regret-scaling ridge-ellipsoid "
    "second-moment"
)

# After the slash is the part of a record that is gone. Most ran where their checks did not.
_PARTS = {
    "concentration.member-radius/control clairvoyant": "concentration.selected-radius",
    "erratum.dependent-arms/witness/Lemma 4": "concentration.selected-radius",
    **{
        f"optimism.adaptive-{name}/control shared": "optimism.independence"
        for name in ("paper", "slides")
    },
    **{
        f"optimism.adaptive-{name}/control steered": "optimism.long-run"
        for name in ("paper", "slides")
    },
    **{
        f"regret-scaling.horizon/control {name}": "ensemble-regret.given-the-past"
        for name in ("greedy", "one-member")
    },
    **{
        f"{check}/control {control}": check
        for check, controls in {
            "ridge-ellipsoid.coverage": "noisier longer",
            "self-normalised.crossing": "clairvoyant no-volume",
            "slack.beta": "too-far",
            "slack.gamma": "too-far",
            "slack.share": "too-far",
        }.items()
        for control in controls.split()
    },
}

REPLACED = {
    **{
        f"{claim}.{check}": f"{claim}.kernel"
        for claim, checks in _BY_THE_KERNEL.items()
        for check in checks.split()
    },
    **{f"{claim}.display": f"{claim}.sum" for claim in _DISPLAYS.split()},
    **_RENAMED,
    **_PARTS,
}
