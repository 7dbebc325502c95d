"""Shampoo (Gupta, Koren and Singer) on many blocks of weights at once, in PyTorch.

Each block's gradient G is multiplied by the inverse fourth roots of the running sums of G G^T and G^T G. Those
roots are most of a step's cost, and one call takes them for all blocks.
"""

from collections.abc import Callable

import torch

import batchlas

FLOOR = 1e-4  # for eigenvalues, since the first sums are singular


def inverse_root(a: torch.Tensor) -> torch.Tensor:
    return batchlas.hermitian_power(a, -0.25, floor=FLOOR)


def inverse_root_by_torch(a: torch.Tensor) -> torch.Tensor:
    w, v = torch.linalg.eigh(a)
    return v * w.clamp(min=FLOOR)[..., None, :] ** -0.25 @ v.mT


def shampoo_step(
    left: torch.Tensor,
    right: torch.Tensor,
    gradient: torch.Tensor,
    root: Callable[..., torch.Tensor] = inverse_root,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Returns the new sums, and the direction of the step."""
    left, right = left + gradient @ gradient.mT, right + gradient.mT @ gradient
    return left, right, root(left) @ gradient @ root(right)


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_default_dtype(torch.float64)
    blocks, rows, cols = 32, 24, 16

    # Each block fits W x = y, where the features' scales differ by a factor of 30.
    x = torch.randn(blocks, cols, 64) * torch.logspace(0, -1.5, cols)[:, None]
    y = torch.randn(blocks, rows, cols) @ x
    weights = torch.zeros(blocks, rows, cols)
    left, right = torch.zeros(blocks, rows, rows), torch.zeros(blocks, cols, cols)
    for _ in range(100):
        gradient = (weights @ x - y) @ x.mT
        wanted = shampoo_step(left, right, gradient, inverse_root_by_torch)[2]
        left, right, direction = shampoo_step(left, right, gradient)
        torch.testing.assert_close(direction, wanted, rtol=0, atol=1e-7)
        weights -= 2 * direction

    error = float((weights @ x - y).norm() / y.norm())
    print(f"{blocks} blocks of {rows} x {cols}: the relative residual after 100 steps is {error:.1e}")
    assert error < 1e-2


if __name__ == "__main__":
    main()
