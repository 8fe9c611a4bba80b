from sympy import exp, log

import theory_check as tc
from theory_check.lemmas import assume, constant, dot, norm, positive, positive_definite, vector

paper = tc.Paper("my-paper", "Three small lemmas", authors="An example")


@paper.inequality("Lemma 1", a=positive, m=positive)
def logarithm(a, m, c=constant(2)):
    assume(m >= c * a * log(a))
    return a * log(m) <= m


@paper.inequality("Lemma 2", x=vector("d"), y=vector("d"), V=positive_definite("d"))
def weighted_product(x, y, V, c=constant(2)):
    return c * dot(x, y) <= norm(x, V) ** 2 + norm(y, V.inv()) ** 2


hoeffding = paper.cite("Theorem A", "Hoeffding's inequality for sums of bounded variables.")


@paper.tail(
    "Lemma 3",
    n=[10, 100],
    a=[0.5, 1, 2, 3],
    at_most=lambda a, c=constant(2): exp(-(a**2) / c),
    rests_on=[hoeffding],
)
def random_walk(rng, runs, n, a):
    """A sum of n random signs reaches a√n."""
    return 2 * rng.binomial(n, 0.5, runs) - n >= a * n**0.5
