"""Policies that only choose, policies that learn in batches, and one finding for one fault."""

from dataclasses import replace

import numpy as np
import pytest
import scipy

import theory_check as tc
from theory_check.auditing import choices
from theory_check.auditing.mistakes import Chooser, OwnSeed, Repeating, Sampler, as_factory
from theory_check.auditing.scenarios import EVERYWHERE, SCENARIOS, History
from theory_check.bandits import wrong_ensembles as wrong

slow = pytest.mark.slow


def choosing(factory):
    return lambda setup: Chooser(factory(setup))


def changed(**methods):
    return type("Changed", (Sampler,), methods)


def in_batches(factory, size):
    class Batched:
        def __init__(self, setup):
            self.inner, self.waiting = factory(setup), []
            self.sample = self.inner.sample

        def update(self, x, y):
            self.waiting.append((x, y))
            if len(self.waiting) == size:
                for pull in self.waiting:
                    self.inner.update(*pull)
                self.waiting = []

    return Batched


def forgetting(discount):
    def update(self, x, y):
        self.gram, self.moment = discount * self.gram, discount * self.moment
        Sampler.update(self, x, y)

    return changed(update=update)


def stale_root(self):
    return np.linalg.cholesky(getattr(self, "before", self.gram)).T


def remembers_gram(self, x, y):
    self.before = self.gram.copy()
    Sampler.update(self, x, y)


def rewinds(self, x, y):
    Sampler.update(self, x, y)
    self.start = getattr(self, "start", self.rng.bit_generator.state)
    self.rng.bit_generator.state = self.start


def prefetched(self):
    ready, self.ready = vars(self).get("ready", Sampler.sample(self)), Sampler.sample(self)
    return ready


FAULTS = {
    "transposed": (changed(root=lambda self: Sampler.root(self).T), "needs transposing"),
    "stale": (changed(root=stale_root, update=remembers_gram), "not yet in a cached matrix"),
    "diagonal": (changed(root=lambda self: np.diag(self.gram.diagonal() ** 0.5)), "the diagonal"),
    "no-scale": (changed(noise=lambda self: Sampler.noise(self) / self.scale), "scale is ignored"),
    "forgetting": (forgetting(0.99), "old data is forgotten"),
    "slow-forgetting": (forgetting(0.999), "old data is forgotten"),
    "no-inverse": (changed(root=lambda self: np.linalg.inv(Sampler.root(self)).T), "V stands for"),
    "no-noise": (changed(noise=lambda self: self.last), "there is no noise"),
    "prefetched": (changed(sample=prefetched), "In the first draw after 1 update"),
    "rewound": (changed(update=rewinds), "1,000 rounds of one"),
}
QUICK = ("transposed", "stale", "diagonal", "no-scale", "forgetting")


def test_a_right_sampler_that_only_chooses_passes_and_is_told_what_that_cannot_show(tmp_path):
    result = tc.audit(choosing(Sampler), "thompson", out=tmp_path)
    assert (result.ok, result.findings) == (True, [])
    assert "Choices show only the direction of θ" in (tmp_path / "README.md").read_text("utf-8")
    for found in result.measured:
        assert found.keys() == {"dim", "num_arms", "regret", "lints_regret"}
        assert found["lints_regret"] == pytest.approx(found["regret"], 0.2)


@slow
@pytest.mark.parametrize("arms", [None, "orthonormal"])
def test_a_right_ensemble_that_only_chooses_passes(arms):
    tc.testing.assert_policy(choosing(as_factory(wrong.Wrong)), "ensemble", arms=arms)


@slow
@pytest.mark.parametrize(
    "options",
    [{"members": 1}, {"perturbation": "rademacher"}],
    ids=lambda options: str(*options.values()),
)
def test_a_right_ensemble_that_only_chooses_passes_with_pins(findings, options):
    factory = as_factory(wrong.Wrong, options.get("perturbation", "gaussian"))
    assert findings(choosing(factory), "ensemble", setups=1, **options) == []


@pytest.mark.parametrize("name", [x if x in QUICK else pytest.param(x, marks=slow) for x in FAULTS])
def test_choices_show_a_fault_and_its_cause_in_one_finding(findings, name):
    (finding,) = findings(choosing(FAULTS[name][0]), "thompson")
    assert FAULTS[name][1] in finding


@pytest.mark.parametrize("name", [pytest.param(x, marks=slow) for x in QUICK[1:]] + [QUICK[0]])
def test_draws_show_a_fault_and_its_cause_in_one_finding(findings, name):
    (finding,) = findings(FAULTS[name][0], "thompson")
    assert FAULTS[name][1] in finding


@slow
@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        (wrong.SharedRewardPerturbation, "members", "share a perturbation"),
        (Sampler, "members", "drawn anew"),
        (wrong.Redrawn, "persistence", "changed its frequencies"),
        (wrong.VarianceForDeviation, "frequency", "the variance stands"),
        (Repeating, "fresh", "the one 1 later"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_choices_show_a_wrong_ensemble(findings, fault, check, words):
    (finding,) = findings(choosing(as_factory(fault)), "ensemble")
    assert finding.startswith(check)
    assert words in finding


def test_members_that_share_a_perturbation_are_not_said_to_have_a_wrong_mean(findings):
    (finding,) = findings(as_factory(wrong.SharedRewardPerturbation), "ensemble", setups=1)
    assert "they share a perturbation" in finding
    assert "mean" not in finding


@slow
def test_pinned_arms_are_offered_whole_and_in_their_order(findings):
    def ignoring_the_offer(factory):
        def make(setup):
            policy = Chooser(factory(setup))
            policy.choose = lambda arms: int(policy.draw().argmax())
            return policy

        return make

    assert findings(ignoring_the_offer(Sampler), "thompson", arms="orthonormal") == []
    (finding,) = findings(ignoring_the_offer(FAULTS["no-scale"][0]), "thompson", arms="orthonormal")
    assert "the scale is ignored" in finding


@slow
def test_arms_at_which_choices_show_nothing_earn_no_support():
    assert tc.audit(choosing(Sampler), "thompson", arms=[[0.6, 0.8]] * 2).verdict == "inconclusive"


@slow
def test_a_fixed_seed_is_a_finding_that_hides_no_fault_of_the_law(findings):
    assert ["fixed seed" in each for each in findings(choosing(OwnSeed), "thompson")] == [True]
    both = type("Both", (OwnSeed, FAULTS["no-scale"][0]), {})
    assert "the scale is ignored" in findings(choosing(both), "thompson")[1]


@pytest.mark.parametrize("answer", [-1, 5, 0.0, True, None, [0], "0"], ids=repr)
def test_a_choice_that_is_no_index_is_a_finding(answer):
    result = tc.audit(changed(sample=None, choose=lambda self, arms: answer), "thompson")
    assert ["an index, from 0 to 4" in each for each in result.findings] == [True]


KINDS = [
    pytest.param("thompson", Sampler, lambda factory: factory, id="draws"),
    pytest.param("thompson", Sampler, choosing, id="choices", marks=slow),
    pytest.param("ensemble", as_factory(wrong.Wrong), lambda each: each, id="members", marks=slow),
    pytest.param("ensemble", as_factory(wrong.Wrong), choosing, id="votes", marks=slow),
]


@pytest.mark.parametrize(("law", "factory", "wrap"), KINDS)
def test_a_lag_is_one_finding_and_no_fault_if_it_is_declared(findings, law, factory, wrap):
    batched = wrap(in_batches(factory, 10))
    (finding,) = findings(batched, law, setups=1)
    assert "It learns after every 10 updates" in finding
    assert "batch=10" in finding
    assert findings(batched, law, setups=1, batch=10) == []


@slow
def test_a_batch_must_be_the_true_one_and_hides_no_fault(findings):
    (finding,) = findings(choosing(in_batches(Sampler, 100)), "thompson", setups=1, batch=50)
    assert "batch=100" in finding
    (finding,) = findings(choosing(in_batches(FAULTS["transposed"][0], 50)), "thompson", batch=50)
    assert "needs transposing" in finding


def test_a_constant_delay_is_one_finding(findings):
    def update(self, x, y):
        self.queue = [*getattr(self, "queue", []), (x, y)]
        if len(self.queue) > 3:
            Sampler.update(self, *self.queue.pop(0))

    (finding,) = findings(choosing(changed(update=update)), "thompson", setups=1)
    assert "A reward takes effect 3 updates late." in finding


@pytest.mark.parametrize("law", ["gaussian", "uniform"])
def test_the_limits_on_a_chance_enclose_the_formula(law):
    """After 200 updates any law of perturbations gives a nearly Gaussian θ."""
    rng = np.random.default_rng(0)
    history = History.random(replace(SCENARIOS[0], perturbation=law), 200, rng).balanced()
    x, y = arms = choices._pair(history, 1, rng.standard_normal(3))
    gram = 10 * np.eye(3) + history.arms.T @ history.arms
    gap = (x - y) @ np.linalg.solve(gram, history.rewards @ history.arms)
    assert gap / (0.5 * np.sqrt((x - y) @ np.linalg.solve(gram, x - y))) == pytest.approx(1)
    assert np.linalg.norm(arms, axis=1).max() <= 1
    for offered in (arms, np.array([x, y, y])):
        lower, upper = choices._limits(history, offered, rng)[0]
        assert lower < scipy.stats.norm.cdf(1) < upper < lower + 0.03


@slow
@pytest.mark.parametrize("size", [None, 3])
def test_the_p_values_of_right_choices_are_small_no_more_often_than_they_say(size):
    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        chances = rng.binomial(size, 0.3, (100, 1)) / size if size else 0.3
        made = (rng.random((100, 24)) < chances).astype(int)
        offer = choices.Offer(EVERYWHERE, np.eye(2), np.array([[0.7] * 2, [0.3] * 2]), made, size)
        tests = [choices._frequency(offer), choices._serial(choices._repeats(made))]
        tests += [choices._favourites([offer])]
        tests += [choices._disagreement(offer, size)] if size else []
        found.append([each.chance for each in tests])
    assert np.all(np.mean(np.array(found) <= 0.1, axis=0) <= 0.1)
