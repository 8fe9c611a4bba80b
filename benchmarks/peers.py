"""The same workload in other libraries. Each returns the regret of its runs."""

import jax
import jax.numpy as jnp
import numpy as np
from bayesianbandits import NormalRegressor
from mabwiser.mab import MAB, LearningPolicy

jax.config.update("jax_enable_x64", True)


def numpy_loop(problem, members, horizon, runs):
    rng = np.random.Generator(np.random.SFC64(0))
    arms, means, regret = problem.arms, problem.arms @ problem.theta, np.zeros(runs)
    gaps = means.max() - means
    for run in range(runs):
        inverse, sums = np.eye(problem.dim), rng.standard_normal((members, problem.dim))
        chosen, noise = rng.integers(members, size=horizon), rng.standard_normal(horizon)
        for member, error in zip(chosen, noise, strict=True):
            pulled = (arms @ (inverse @ sums[member])).argmax()
            arm = arms[pulled]
            sums += rng.normal(means[pulled] + error, 1, (members, 1)) * arm
            gain = inverse @ arm
            inverse -= gain[:, None] * (gain / (1 + arm @ gain))
            regret[run] += gaps[pulled]
    return regret


def numpy_batched(problem, members, horizon, runs, by_arm):
    """Every member of every run is updated each round, in whole-array operations.

    A member's Σ X_iZ_i is kept as a vector, as the paper has it, or as one sum of Z for each arm,
    which saves a factor d in the update.
    """
    rng = np.random.Generator(np.random.SFC64(0))
    arms, means, run = problem.arms, problem.arms @ problem.theta, np.arange(runs)
    inverse = np.tile(np.eye(problem.dim), (runs, 1, 1))
    sums = rng.standard_normal((runs, problem.dim, members))
    arm_sums = np.zeros((runs, len(arms), members))
    regret = np.zeros(runs)
    for _ in range(horizon):
        member = rng.integers(members, size=runs)
        total = sums[run, :, member]
        if by_arm:
            total += arm_sums[run, :, member] @ arms
        pulled = np.argmax(np.einsum("rij,rj->ri", inverse, total) @ arms.T, axis=1)
        arm = arms[pulled]
        reward = means[pulled] + rng.standard_normal(runs)
        perturbed = reward[:, None] + rng.standard_normal((runs, members))
        if by_arm:
            arm_sums[run, pulled] += perturbed
        else:
            sums += arm[:, :, None] * perturbed[:, None, :]
        gain = np.einsum("rij,rj->ri", inverse, arm)
        inverse -= np.einsum("ri,rj->rij", gain / (1 + np.sum(arm * gain, 1))[:, None], gain)
        regret += means.max() - means[pulled]
    return regret


def jax_scanned(problem, members, horizon, runs):
    """Returns the compiled function, so that compiling is not timed."""
    arms, means = jnp.array(problem.arms), jnp.array(problem.arms @ problem.theta)

    def step(state, key):
        inverse, sums = state
        select, perturb = jax.random.split(key)
        member = jax.random.randint(select, (), 0, members)
        pulled = jnp.argmax(arms @ (inverse @ sums[:, member]))
        arm, noise = arms[pulled], jax.random.normal(perturb, (members + 1,))
        gain = inverse @ arm
        inverse -= jnp.outer(gain, gain) / (1 + arm @ gain)
        sums += jnp.outer(arm, means[pulled] + noise[0] + noise[1:])
        return (inverse, sums), means.max() - means[pulled]

    def run(key):
        first, rest = jax.random.split(key)
        state = jnp.eye(problem.dim), jax.random.normal(first, (problem.dim, members))
        return jax.lax.scan(step, state, jax.random.split(rest, horizon))[1].sum()

    compiled, keys = jax.jit(jax.vmap(run)), jax.random.split(jax.random.key(0), runs)
    return lambda: np.asarray(compiled(keys))


def _online(problem, horizon, runs, start):
    rng, means, regret = np.random.default_rng(0), problem.arms @ problem.theta, np.zeros(runs)
    for run in range(runs):
        choose, learn = start(rng)
        for _ in range(horizon):
            pulled = choose()
            learn(pulled, means[pulled] + rng.standard_normal())
            regret[run] += means.max() - means[pulled]
    return regret


def bayesianbandits(problem, horizon, runs):
    """It has no ensemble, so this is Thompson sampling, which does less work."""

    def start(rng):
        model = NormalRegressor(1.0, 1.0, random_state=rng)
        return (
            lambda: model.sample(problem.arms)[0].argmax(),
            lambda pulled, reward: model.partial_fit(problem.arms[[pulled]], np.array([reward])),
        )

    return _online(problem, horizon, runs, start)


def mabwiser(problem, horizon, runs):
    """Its LinTS has a model for each arm and shares nothing between them, so it loses more."""
    context = np.ones((1, 1))

    def start(rng):
        arms = list(range(len(problem.arms)))
        bandit = MAB(arms, LearningPolicy.LinTS(), seed=int(rng.integers(2**31)))
        bandit.fit(np.empty(0, int), np.empty(0), context[:0])
        return (
            lambda: bandit.predict(context),
            lambda pulled, reward: bandit.partial_fit([pulled], [reward], context),
        )

    return _online(problem, horizon, runs, start)
