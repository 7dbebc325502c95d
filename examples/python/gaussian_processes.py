"""Fits many small Gaussian processes at once by gradient descent, in JAX.

Each has its own length scale, amplitude and noise. The loss is written for one process, and vmap makes the
batch.
"""

from typing import Any

import jax
import jax.numpy as jnp

import batchlas.jax as linalg


def covariance(logs: jax.Array, x: jax.Array) -> jax.Array:
    length, amplitude, noise = jnp.exp(logs)
    return amplitude**2 * jnp.exp(-(((x[:, None] - x) / length) ** 2) / 2) + noise**2 * jnp.eye(len(x))


def loss(logs: jax.Array, x: jax.Array, y: jax.Array, la: Any = linalg) -> jax.Array:
    """The negative logarithm of the marginal likelihood for each point, but for a constant."""
    factor = la.cholesky(covariance(logs, x))
    whitened = la.solve_triangular(factor, y, lower=True)
    return (jnp.sum(whitened**2) / 2 + jnp.sum(jnp.log(jnp.diagonal(factor)))) / len(x)


@jax.jit
def fit(x: jax.Array, y: jax.Array) -> jax.Array:
    def step(logs: jax.Array, _: None) -> tuple[jax.Array, None]:
        return logs - 0.3 * jnp.clip(jax.vmap(jax.grad(loss))(logs, x, y), -1, 1), None

    return jax.lax.scan(step, jnp.zeros((len(x), 3)), length=150)[0]


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    count, points = 64, 48
    keys = jax.random.split(jax.random.key(0), 3)
    x = jax.random.uniform(keys[0], (count, points), maxval=10)
    truth = jnp.log(jnp.array([0.8, 1.5, 0.1])) + jax.random.uniform(
        keys[1], (count, 3), minval=-0.5, maxval=0.5
    )
    factors = linalg.cholesky(jax.vmap(covariance)(truth, x))
    y = linalg.matmul(factors, jax.random.normal(keys[2], (count, points, 1)))[..., 0]

    logs = fit(x, y)
    length_error = float(jnp.median(jnp.abs(logs - truth)[:, 0]))
    print(f"{count} processes of {points} points: the median error of a length scale is {length_error:.0%}")
    assert length_error < 0.2
    assert (
        jax.vmap(loss)(logs, x, y).mean() < jax.vmap(loss)(truth, x, y).mean()
    )  # as at any maximum of the likelihood


if __name__ == "__main__":
    main()
