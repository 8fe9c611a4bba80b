"""Keeping an ensemble on the unit ball within the span of its draws of W.

Exact arithmetic never leaves that span. In floats, a rounding error out of it would be pulled,
rewarded and so amplified, and too few members would seem to be enough.
"""

from theory_check.bandits.engine.game import Game
from theory_check.bandits.engine.jit import kernel
from theory_check.bandits.engine.vectors import add, assign, combine, dot, length, multiply
from theory_check.bandits.laws import Array

_DEPENDENT = 1e-12  # the share of a vector that rounding may leave outside a span that holds it


@kernel
def clear_span(game: Game) -> None:
    """An ensemble begins each run with this, and then passes each W to `widen_span`."""
    if len(game.arms) == 0:
        game.rank[0] = 0


@kernel
def is_confined(game: Game) -> bool:
    return bool(game.rank[0] < game.dim)


@kernel
def widen_span(game: Game, vector: Array) -> None:
    rank = game.rank[0]
    if rank == game.dim:
        return
    rest = game.span[rank]
    assign(rest, vector)
    for i in range(2 * rank):  # Gram–Schmidt, twice over
        add(rest, -dot(rest, game.span[i % rank]), game.span[i % rank])
    size = length(rest)
    if size > _DEPENDENT * length(vector):
        multiply(rest, 1 / size, rest)
        game.rank[0] += 1


@kernel
def confine(game: Game) -> None:
    """Project θ_t on the span."""
    rank, weights = game.rank[0], game.spare
    if not length(game.theta) > 0:  # the tie goes to e_1, which the members then learn from
        weights[:] = 0.0
        weights[0] = 1.0
        widen_span(game, weights)
    elif rank:
        for i in range(rank):
            weights[i] = dot(game.span[i], game.theta)
        combine(game.theta, weights, game.span[:rank])
