"""Which known mistake would give what was seen. A cause is a guess, and changes no verdict."""

import numpy as np

from theory_check.auditing.observations import Draws
from theory_check.auditing.scenarios import History
from theory_check.bandits.laws import Array
from theory_check.evidence.words import number

_ERRORS = 5  # a mistake fits if it is within this many standard errors


def vector(values: Array) -> str:
    return f"({', '.join(map(number, values[:6]))}{', …' * (len(values) > 6)})"


def factor(ratio: float, error: float, draws: Draws) -> str:
    """As in "100 times too large, which is λ²". `error` is the ratio's, relative to it."""
    if ratio < 1e-12:
        return "zero"
    size, side = (ratio, "large") if ratio > 1 else (1 / ratio, "small")
    if scenario := draws.probe.scenario:
        lam, scale = scenario.lam, scenario.scale
        known = {"λ²": lam**2, "λ": lam, "s²": scale**2, "s": scale, "s⁴": scale**4}
        known |= {f"1/{name}": 1 / value for name, value in known.items()}
        name = min(known, key=lambda name: abs(known[name] - size))
        if abs(known[name] / size - 1) < _ERRORS * error < abs(known[name] - 1):
            exact = number(known[name])
            return f"{exact} times too {side}, which is {name} (measured: {number(size)})"
    return f"{number(size)} times too {side}"


def _wrong_grams(history: History) -> dict[str, Array]:
    lam, scale, identity = (
        history.scenario.lam,
        history.scenario.scale,
        np.eye(history.scenario.dim),
    )
    data = history.gram - lam * identity
    return {
        "the latest update is not yet in a cached matrix": history.earlier().gram,
        "V is never updated": lam * identity,
        "λ stands for 1/λ in the prior, so that V⁻¹ starts at λI": data + identity / lam,
        "λ is ignored": data + identity,
        "the prior's precision is λ where it should be λ/s²": data + lam * scale**2 * identity,
        "only the diagonal of V is kept": np.diag(history.gram.diagonal()),
    }


def _wrong_covariances(history: History) -> dict[str, Array]:
    """Each over s²."""
    scale, gram, inverse = history.scenario.scale, history.gram, np.linalg.inv(history.gram)
    root, inverse_root = np.linalg.cholesky(gram), np.linalg.cholesky(inverse)
    prior = history.scenario.lam * inverse @ inverse
    return {
        "the variance stands where the standard deviation belongs": scale**2 * inverse,
        "the standard deviation stands where the variance belongs": inverse / scale,
        "the scale is ignored": inverse / scale**2,
        **{name: np.linalg.inv(each) for name, each in _wrong_grams(history).items()},
        "V stands for V⁻¹": gram,
        "the noise is multiplied by V⁻¹, and not by its square root": inverse @ inverse,
        "the Cholesky factor of V needs transposing": np.linalg.inv(root.T @ root),
        "the Cholesky factor of V⁻¹ needs transposing": inverse_root.T @ inverse_root,
        "the coordinates are drawn separately": np.diag(inverse.diagonal()),
        "there is no initial perturbation": inverse - prior,
        "W lacks its factor √λ": inverse - prior + inverse @ inverse,
        "there is no reward perturbation": prior,
    }


def of_covariance(draws: Draws) -> tuple[str, ...]:
    history = draws.probe.history
    if history is None:
        return ()
    seen, root = np.atleast_2d(np.cov(draws.flat.T)), history.scenario.scale * history.whitener

    def fits(covariance: Array) -> bool:
        whitened = root.T @ covariance @ root
        spread = np.abs(np.outer(whitened.diagonal(), whitened.diagonal())) + whitened**2
        return bool(
            np.all(np.abs(seen - whitened) <= _ERRORS * np.sqrt(spread / len(draws.flat)) + 1e-6)
        )

    return tuple(name for name, each in _wrong_covariances(history).items() if fits(each))


def of_mean(draws: Draws) -> tuple[str, ...]:
    history = draws.probe.history
    if history is None:
        return ()
    moment = history.rewards @ history.arms
    earlier_moment = history.rewards[:-1] @ history.arms[:-1]
    wrong = {
        "the rewards are ignored": 0 * moment,
        "θ̂ is that of one update earlier": history.earlier().estimate,
        "each reward arrives one update late": np.linalg.solve(history.gram, earlier_moment),
        **{name: np.linalg.solve(each, moment) for name, each in _wrong_grams(history).items()},
        "Σxy is not multiplied by V⁻¹": moment,
        "the scale multiplies θ̂ as well": history.scenario.scale * history.estimate,
        "each update is counted twice": np.linalg.solve(
            history.gram + history.arms.T @ history.arms, 2 * moment
        ),
    }
    seen, margin = (
        draws.flat.mean(axis=0),
        _ERRORS * draws.flat.std(axis=0) / np.sqrt(len(draws.flat)),
    )
    return tuple(
        name
        for name, each in wrong.items()
        if np.all(np.abs(history.whiten(each) - seen) <= margin)
    )
