"""Six errors in five good papers, each beside its repair."""

from itertools import product

import numpy as np
from numpy import log, sqrt
from numpy.linalg import norm, solve
from sympy import Eq

import theory_check as tc
from theory_check.lemmas import assume, between, integers, positive, sequence, simplex

NOTE = """
A refutation here is of one printed line, and not of a paper's contribution. Other versions of any
of these papers may have the repairs. We read machine-extracted copies of Kingma and Ba, "Adam: A
Method for Stochastic Optimization" (ICLR 2015), and of Lee and Oh, "Improved Regret of Linear
Ensemble Sampling" (NeurIPS 2024). The other three are at second hand: we took each statement from
public Lean files that quote it and document the error. They are Dani, Hayes and Kakade, "Stochastic
Linear Optimization under Bandit Feedback" (COLT 2008), from `StochLinOpt`; Duchi and Namkoong,
arXiv 1810.08750v6, from `UniformDRO`; and Yu, Wang and Samworth, arXiv 1405.0680, from
`FinishYuWangSamworth`.
"""
paper = tc.Paper("published-errors", "Six published errors, and their repairs", version=NOTE)


# Adam: A Method for Stochastic Optimization (ICLR 2015), at G∞ = 1.
@paper.numeric("Kingma and Ba, Lemma 10.3", title="Adam's sum", g=sequence(between(-1, 1), "T"))
def adam_sum(g):
    r"""If $|g_t| \le 1$, then $\sum_t |g_t|/\sqrt t \le 2\lVert g\rVert_2$."""
    return np.sum(abs(g) / sqrt(np.arange(1, len(g) + 1))), 2 * norm(g)


@paper.numeric("Repair", title="Adam's sum, with a log", g=sequence(between(-1, 1), "T"))
def adam_sum_repaired(g, T):
    r"""For T terms, $\sum_t |g_t|/\sqrt t \le \sqrt{1 + \log T}\lVert g\rVert_2$."""
    return np.sum(abs(g) / sqrt(np.arange(1, T + 1))), sqrt(1 + log(T)) * norm(g)


def second_moments(g, beta):
    """Adam's v̂_t for each t: a weighted mean of the squared gradients so far."""
    weights = beta ** np.arange(len(g))
    return np.convolve(g**2, weights)[: len(g)] / np.cumsum(weights)


# Reddi, Kale and Kumar (On the Convergence of Adam and Beyond, 2018) showed that the proof fails.
# This step uses only that each distance D_t to the optimum is bounded, so here they are free.
STEPS = {"g": sequence(between(-1, 1)), "D": sequence(between(0, 1)), "beta": between(0.9, 0.999)}
STEPS |= {"T": integers(1, 200)}


@paper.numeric("Kingma and Ba, proof of Theorem 10.5", title="Adam's telescoping sum", **STEPS)
def adam_telescope(g, D, beta, T):
    r"""Let $\hat v_t$ be Adam's second moment, with decay β, and $w_t = \sqrt{t\hat v_t}$. If each
    distance to the optimum has $D_t \le 1$, then $\sum_t D_t^2(w_t - w_{t-1}) \le w_T$.
    """
    w = sqrt(np.arange(1, T + 1) * second_moments(g, beta))
    return D**2 @ np.diff(w, prepend=0), w[-1]


@paper.numeric("Repair, after AMSGrad", title="The telescoping sum, with a maximum", **STEPS)
def adam_telescope_repaired(g, D, beta, T):
    r"""Take a running maximum, as AMSGrad does: $w_t = \sqrt{t\max_{s \le t}\hat v_s}$. We keep
    Adam's bias correction in $\hat v$. If each $D_t \le 1$, then
    $\sum_t D_t^2(w_t - w_{t-1}) \le w_T$.
    """
    w = sqrt(np.arange(1, T + 1) * np.maximum.accumulate(second_moments(g, beta)))
    return D**2 @ np.diff(w, prepend=0), w[-1]


def regret_and_bound(T, lam, delta):
    """The regret on that problem, and Theorem 2's bound at d = T + 1, γ = √λ and p = 1."""
    potential = (T + 1) * np.log1p(T / ((T + 1) * lam))
    return 0.99 * T, 3 * sqrt(lam * 2 * T * potential) + sqrt(2 * T * log(1 / delta))


# Improved Regret of Linear Ensemble Sampling (NeurIPS 2024). Its Theorem 1 assumes λ ≥ 1.
@paper.numeric(
    "Lee and Oh, Theorem 2", title="A regret bound for every λ > 0", T=integers(1), lam=positive
)
def small_lambda(T, lam):
    r"""Let round t pull a best arm for θ_t. Theorem 2 assumes that $\lVert\theta_t -
    \theta^{\ast}\rVert_V \le \gamma$, and that θ_t is optimistic with probability p. For any
    λ > 0 it then bounds the regret, with probability 1 − δ, by

    $$\gamma(1 + 2/p)\sqrt{2dT\log(1 + T/(d\lambda))}
    + (\gamma/p)\sqrt{2T\log(1/\delta)/\lambda}.$$

    Take the basis vectors e_0 … e_T as arms, θ* = 0.99e_0, θ_t = θ* + e_t and δ = 0.05. Then
    d = T + 1, the assumptions hold with γ = √λ and p = 1, and the regret is 0.99T.
    """
    return regret_and_bound(T, lam, 0.05)


@paper.numeric("Repair", title="That counterexample needs λ < 1", T=integers(1), lam=between(1))
def small_lambda_repaired(T, lam):
    """For λ ≥ 1, the regret on the problem that refutes Theorem 2 is within its bound. No policy
    could exceed the bound there, so this shows only that the counterexample is gone. Our report on
    that paper proves the repaired theorem in Coq.
    """
    return regret_and_bound(T, lam, 0.05)


def squared_widths(x):
    """Each x_tᵀA_t⁻¹x_t, where A_t is I plus the outer products of the earlier rows."""
    products = x[:, :, None] * x[:, None, :]
    earlier = np.eye(x.shape[1]) + np.cumsum(products, axis=0) - products
    return np.sum(x * solve(earlier, x[:, :, None])[:, :, 0], axis=1)


# Stochastic Linear Optimization under Bandit Feedback (COLT 2008). Only t = 1 and 2 are affected.
ARMS = sequence(sequence(between(-1, 1), "n"), "t")


@paper.numeric(
    "Dani, Hayes and Kakade, Lemma 9, at second hand",
    title="The elliptical potential bound",
    x=ARMS,
)
def first_rounds(x, n, t):
    r"""For t arms in $[-1, 1]^n$, let $A_s = I + \sum_{i < s} x_i x_i^\top$. Then
    $\sum_{s \le t} \min(x_s^\top A_s^{-1} x_s, 1) \le 2n \ln t$.
    """
    return np.minimum(squared_widths(x), 1).sum(), 2 * n * log(t)


@paper.numeric("Repair", title="The elliptical potential bound for t ≥ 3", x=ARMS, t=integers(3))
def first_rounds_repaired(x, n, t):
    r"""For t ≥ 3 arms in $[-1, 1]^n$, let $A_s = I + \sum_{i < s} x_i x_i^\top$. Then
    $\sum_{s \le t} \min(x_s^\top A_s^{-1} x_s, 1) \le 2n \ln t$.
    """
    return np.minimum(squared_widths(x), 1).sum(), 2 * n * log(t)


def shortfall(y, p, n, q):
    """For the law with values y and weights p: how far the mean q-norm of n samples is below the
    law's own, in units of 2(1 − 1/q)·n^(−1/max(q, 2)); and the least C with E Y^2q ≤ C^q E Y^q."""
    assume(p @ y**q > 0)
    draws = np.array(list(product(range(len(y)), repeat=n)))
    mean = p[draws].prod(axis=1) @ np.mean(y[draws] ** q, axis=1) ** (1 / q)
    unit = 2 * (1 - 1 / q) * n ** (-1 / max(q, 2))
    return ((p @ y**q) ** (1 / q) - mean) / unit, (p @ y ** (2 * q) / (p @ y**q)) ** (1 / q)


# Learning Models with Uniform Performance via Distributionally Robust Optimization, 1810.08750v6.
LAW = {"y": sequence(between(0), 3), "p": simplex(3), "n": integers(1, 4), "q": between(1.1, 4)}


@paper.numeric(
    "Duchi and Namkoong, Lemma 8, at second hand", title="The bias of a sample's q-norm", **LAW
)
def sample_norm(y, p, n, q):
    r"""Let Y take the values y with chances p, and let C be the least number with $E Y^{2q} \le
    C^q E Y^q$. Let b be how far the q-norm of n samples is below that of Y, on average. Then

    $$\frac{b}{2(1 - 1/q) n^{-1/\max(q, 2)}} \le \sqrt C.$$
    """
    found, C = shortfall(y, p, n, q)
    return found, sqrt(C)


@paper.numeric("Repair", title="The q-norm's bias, with C for √C", **LAW)
def sample_norm_repaired(y, p, n, q):
    r"""Let Y take the values y with chances p, and let C be the least number with $E Y^{2q} \le
    C^q E Y^q$. Let b be how far the q-norm of n samples is below that of Y, on average. Then

    $$\frac{b}{2(1 - 1/q) n^{-1/\max(q, 2)}} \le C.$$
    """
    return shortfall(y, p, n, q)


# A useful variant of the Davis–Kahan theorem for statisticians, arXiv 1405.0680. It is a misprint.
@paper.inequality(
    "Yu, Wang and Samworth, equation (4), at second hand",
    title="An identity for sin² 2θ",
    c=between(-1, 1),
)
def double_angle(c):
    """Two forms of sin² 2θ, for unit vectors with cos θ = c and squared distance 2 − 2c."""
    return Eq((2 * c) ** 2 * (1 - c**2), (s := 2 - 2 * c) * (2 - s) * (4 - s) / 4)


@paper.inequality("Repair", title="The identity for sin² 2θ, with its square", c=between(-1, 1))
def double_angle_repaired(c):
    """The same two forms of sin² 2θ, with the middle factor on the right squared."""
    return Eq((2 * c) ** 2 * (1 - c**2), (s := 2 - 2 * c) * (2 - s) ** 2 * (4 - s) / 4)
