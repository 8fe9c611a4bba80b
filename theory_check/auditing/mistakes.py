"""Known mistakes: as wrong samplers that every audit must catch, and as causes of a finding.

The docstring of a wrong sampler is its name in the report.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from theory_check.auditing.scenarios import History
from theory_check.bandits.laws import Array, draw
from theory_check.bandits.plain import Ridge
from theory_check.bandits.policies import Ensemble, Factory, Setup
from theory_check.bandits.wrong_ensembles import Wrong

STANDARD_ERRORS = 5
"""A mistake fits what was seen if it is within this many."""

Fits: TypeAlias = Callable[[Array, Array], bool]
"""Whether a mean and a covariance of θ would give what was seen."""


def _mistaken_laws(history: History) -> Iterator[tuple[str, Array, Array]]:
    """Each mistake with the mean of θ, and its covariance over s². Some come in several forms."""
    history, lam, scale = history.learnt, history.scenario.lam, history.scenario.scale
    arms, gram, estimate = history.arms, history.gram, history.estimate
    earlier, identity = history.first(-history.scenario.batch), np.eye(history.scenario.dim)
    moment, data, inverse = history.rewards @ arms, arms.T @ arms, np.linalg.inv(gram)
    root, prior = np.linalg.cholesky(gram), lam * inverse @ inverse
    # V⁻¹ as computed need not be positive definite, so its factor comes from V's.
    inverse_root = np.linalg.inv(np.flip(np.linalg.cholesky(np.flip(gram)))).T
    for name, covariance in {
        "the variance stands where the standard deviation belongs": scale**2 * inverse,
        "the standard deviation stands where the variance belongs": inverse / scale,
        "the scale is ignored": inverse / scale**2,
        "V stands for V⁻¹": gram,
        "the noise is multiplied by V⁻¹, and not by its square root": inverse @ inverse,
        "the Cholesky factor of V needs transposing": np.linalg.inv(root.T @ root),
        "the Cholesky factor of V⁻¹ needs transposing": inverse_root.T @ inverse_root,
        "the coordinates are drawn separately": np.diag(inverse.diagonal()),
        "there is no initial perturbation": inverse - prior,
        "W lacks its factor √λ": inverse - prior + inverse @ inverse,
        "there is no reward perturbation": prior,
    }.items():
        yield name, estimate, covariance
    for name, mean in {
        "the rewards are ignored": 0 * moment,
        "θ̂ is that of one update earlier": earlier.estimate,
        "Σxy is not multiplied by V⁻¹": moment,
        "the scale multiplies θ̂ as well": scale * estimate,
    }.items():
        yield name, mean, inverse
    for name, wrong_gram in {
        "the latest update is not yet in a cached matrix": earlier.gram,
        "V is never updated": lam * identity,
        "λ stands for 1/λ in the prior, so that V⁻¹ starts at λI": data + identity / lam,
        "λ is ignored": data + identity,
        "the prior's precision is λ where it should be λ/s²": data + lam * scale**2 * identity,
        "only the diagonal of V is kept": np.diag(gram.diagonal()),
    }.items():
        covariance = np.linalg.pinv(wrong_gram)
        yield from [(name, covariance @ moment, covariance), (name, estimate, covariance)]
    yield (
        "θ̂ and V are both those of one update earlier",
        earlier.estimate,
        np.linalg.inv(earlier.gram),
    )
    twice = np.linalg.inv(gram + data)
    yield "each update is counted twice", 2 * twice @ moment, twice
    for discount in (0.9, 0.95, 0.98, 0.99, 0.995, 0.999):
        weighted = arms.T * discount ** np.arange(len(arms))[::-1]
        for left_of_prior in (1, discount ** len(arms)):
            covariance = np.linalg.pinv(left_of_prior * lam * identity + weighted @ arms)
            name = f"old data is forgotten, by a factor of about {discount} at each update"
            yield name, covariance @ weighted @ history.rewards, covariance


def fitting_mistakes(evidence: Iterable[tuple[History, Fits]]) -> list[str]:
    """The mistakes that would give what was seen at every history. They change no verdict."""
    names: list[str] | None = None
    for history, fits in evidence:
        names = [
            name
            for name, mean, covariance in _mistaken_laws(history)
            if (names is None or name in names)
            and fits(mean, history.scenario.scale**2 * covariance)
        ]
    return list(dict.fromkeys(names or []))


class Sampler(Ridge):
    """The right Thompson sampler, with a method to override for each thing that can go wrong."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.dim, setup.lam)
        self.scale, self.rng = setup.scale, setup.rng
        self.last: Array = np.zeros(setup.dim)
        self.solved_at = -1

    def noise(self) -> Array:
        return self.rng.standard_normal(len(self.moment))

    def root(self) -> Array:
        return np.linalg.cholesky(self.gram).T

    def sample(self) -> Array:
        if self.solved_at != self.rounds:
            self.centre, self.factor = self.estimate(), self.scale * np.linalg.inv(self.root())
            self.solved_at = self.rounds
        return np.asarray(self.centre + self.factor @ self.noise())


class OwnSeed(Sampler):
    """A generator with its own fixed seed"""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.rng = np.random.default_rng(0)


class LateReward(Sampler):
    """Each reward reaches θ̂ one update late"""

    def update(self, arm: Array, reward: float) -> None:
        super().update(arm, 0.0)
        self.moment, self.last = self.moment + self.last, reward * arm


class WideByATenth(Sampler):
    """A scale that is 10% too large"""

    def noise(self) -> Array:
        return 1.1 * super().noise()


class WideByHalf(Sampler):
    """A scale that is 50% too large"""

    def noise(self) -> Array:
        return 1.5 * super().noise()


class Untransposed(Sampler):
    """The Cholesky factor is not transposed"""

    def root(self) -> Array:
        return super().root().T


class UniformNoise(Sampler):
    """Uniform noise of the right variance"""

    def noise(self) -> Array:
        return draw("uniform", self.rng, len(self.moment))


class Wandering(Sampler):
    """Each draw keeps a correlation of 0.3 with the one before"""

    def noise(self) -> Array:
        self.last = 0.3 * self.last + np.sqrt(1 - 0.3**2) * super().noise()
        return np.asarray(self.last)


class Pooled(Sampler):
    """The noise comes from a pool of 1,000 draws"""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.pool = self.rng.standard_normal((1000, setup.dim))

    def noise(self) -> Array:
        return np.asarray(self.pool[self.rng.integers(len(self.pool))])


class OtherRewardLaw(Wrong):
    """Z has the right variance, but another law"""

    def rewards(self, count: int) -> Array:
        other = "uniform" if self.right.law == "gaussian" else "gaussian"
        return self.right.scale * draw(other, self.rng, count)


class CorrelatedPrior(Wrong):
    """The coordinates of W are correlated"""

    def initial(self, count: int) -> Array:
        gaussian = super().initial(count)
        return np.asarray((gaussian + np.roll(gaussian, 1, axis=1)) / np.sqrt(2))


class KeptRewardPerturbation(Wrong):
    """Each Z is used for two rounds"""

    def rewards(self, count: int) -> Array:
        if self.rounds % 2 == 0:
            self.kept = super().rewards(count)
        return self.kept


class TwiceAsWide(Wrong):
    """A scale that is twice too large"""

    def scale(self, scale: float) -> float:
        return 2 * scale


class Unkept(Sampler):
    """Every draw is new, as in Thompson sampling"""


class Repeating(Sampler):
    """Each θ is used for ten calls"""

    calls = -1

    def noise(self) -> Array:
        self.calls += 1
        if self.calls % 10 == 0:
            self.last = super().noise()
        return self.last


class Chooser:
    """Hides a sampler's θ, as most libraries do."""

    def __init__(self, sampler: Any) -> None:
        self.draw, self.update = sampler.sample, sampler.update

    def choose(self, arms: Array) -> int:
        return int((arms @ self.draw()).argmax())


Fault: TypeAlias = type[Sampler] | type[Wrong]


def as_factory(fault: Fault, perturbation: str = "gaussian") -> Factory:
    if issubclass(fault, Sampler):
        return fault
    return lambda setup: fault(
        Ensemble(setup.members, setup.scale, setup.lam, perturbation=perturbation),
        setup.dim,
        setup.rng,
    )
