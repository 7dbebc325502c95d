"""What beside_torch.py and beside_numpy.py time: each function, and its peers' forms of it."""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Function: TypeAlias = Callable[..., Any]

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples" / "python"))


class Workload(NamedTuple):
    """`operands` has a letter for each, as in `make_operands`. `ours` takes batchlas or batchlas.jax and then
    the operands, and a peer takes its own top module. Where peers loop over the items, the batch is `fewer`
    times smaller."""

    name: str
    operands: str
    ours: Function
    torch: Function | None
    cupy: Function | None
    jax: Function | None
    fewer: int = 1
    differentiable: bool = True


def make_operands(letters: str, n: int, batch: int, dtype: str) -> list[Any]:
    """g is general, p positive definite, l lower triangular, b a column, w a band of 5 diagonals, d a diagonal,
    and e the entries beside one."""
    rng = np.random.default_rng(0)

    def random(*shape: int) -> Any:
        x = rng.normal(size=(batch, *shape))
        return x + 1j * rng.normal(size=x.shape) if np.dtype(dtype).kind == "c" else x

    def definite() -> Any:
        x = random(n, n)
        return x @ x.conj().swapaxes(1, 2) / n + np.eye(n)

    makers: dict[str, Function] = {
        "g": lambda: random(n, n) / (4 * n**0.5) + np.eye(n)[::-1],
        "p": definite,
        "l": lambda: np.linalg.cholesky(definite()),
        "b": lambda: random(n, 1),
        "w": lambda: random(5, n) + 12 * np.eye(5)[:, 2:3],
        "d": lambda: random(n) + 8,
        "e": lambda: random(n - 1),
    }
    return [np.ascontiguousarray(makers[letter](), dtype) for letter in letters]


def _in_numpy(name: str, operands: str, *arguments: Any, fewer: int = 1, **keywords: Any) -> Workload:
    """A function that all have under NumPy's name."""

    def call(module: Any, *x: Any) -> Any:
        return getattr(module, name)(*x, *arguments, **keywords)

    def peer(top: Any, *x: Any) -> Any:
        return call(top.linalg, *x)

    return Workload(
        name, operands, call, peer, peer, lambda jax, *x: peer(jax.numpy, *x), fewer, name != "matrix_rank"
    )


def _scipy(top: Any) -> Any:
    return importlib.import_module("cupyx.scipy.linalg" if top.__name__ == "cupy" else "jax.scipy.linalg")


def _linalg(top: Any) -> Any:
    return getattr(top, "numpy", top).linalg


def _adjoint(x: Any) -> Any:
    return x.conj().swapaxes(-1, -2)


def _by_eigh(function: Function, top: Any, a: Any) -> Any:
    w, v = _linalg(top).eigh(a)
    return v * function(getattr(top, "numpy", top), w)[..., None, :] @ _adjoint(v)


def _hermitian(name: str, function: Function, *arguments: float) -> Workload:
    peer = partial(_by_eigh, function)
    return Workload(name, "p", lambda la, a: getattr(la, name)(a, *arguments), peer, peer, peer, 8)


def _polar_by_svd(top: Any, a: Any) -> Any:
    u, s, vh = _linalg(top).svd(a)
    return u @ vh, _adjoint(vh) * s[..., None, :] @ vh


def _by_pinv(top: Any, a: Any, b: Any) -> Any:
    """The peers' lstsq takes one matrix, or needs full rank."""
    return _linalg(top).pinv(a) @ b


def _eigh_by_cholesky(top: Any, a: Any, b: Any) -> Any:
    inverse = _linalg(top).inv(_linalg(top).cholesky(b))
    w, v = _linalg(top).eigh(inverse @ a @ _adjoint(inverse))
    return w, _adjoint(inverse) @ v


def _dense(top: Any, diagonals: dict[int, Any]) -> Any:
    """The matrices whose entries (j - k, j) are diagonals[k][j]."""
    xp, n = getattr(top, "numpy", top), diagonals[0].shape[-1]
    order = xp.arange(n, **({"device": diagonals[0].device} if top.__name__ == "torch" else {}))
    return sum((order - order[:, None] == k) * x[..., None, :] for k, x in diagonals.items())


def _three_diagonals(top: Any, dl: Any, d: Any, du: Any) -> dict[int, Any]:
    join, zero = partial(getattr(top, "numpy", top).concatenate, axis=-1), 0 * d[..., :1]
    return {-1: join([dl, zero]), 0: d, 1: join([zero, du])}


def _solve_banded(top: Any, ab: Any, b: Any) -> Any:
    return _linalg(top).solve(_dense(top, {2 - k: ab[..., k, :] for k in range(5)}), b)


def _solve_tridiagonal(top: Any, dl: Any, d: Any, du: Any, b: Any) -> Any:
    diagonals = _three_diagonals(top, dl, d, du)
    if top.__name__ != "jax":
        return top.linalg.solve(_dense(top, diagonals), b)
    return top.lax.linalg.tridiagonal_solve(
        top.numpy.roll(diagonals[-1], 1, -1), d, top.numpy.roll(diagonals[1], -1, -1), b
    )


def _eigh_tridiagonal(top: Any, d: Any, e: Any) -> Any:
    return _linalg(top).eigh(_dense(top, _three_diagonals(top, e.real, d.real, e.real)))


def _lu_solve(la: Any, a: Any, b: Any) -> Any:
    return la.lu_solve(la.lu_factor(a), b)


def _ldl_solve(la: Any, a: Any, b: Any) -> Any:
    return la.ldl_solve(*la.ldl_factor(a, hermitian=True), b, hermitian=True)


def _shampoo(root: Function, *x: Any) -> Any:
    return importlib.import_module("shampoo").shampoo_step(*x, root)[2]


def _shampoo_by_eigh(top: Any, *x: Any) -> Any:
    return _shampoo(partial(_by_eigh, lambda xp, w: xp.clip(w, 1e-4, None) ** -0.25, top), *x)


def _process_loss(cholesky: Function, whiten: Function, logs: Any, x: Any, y: Any) -> Any:
    """The example's loss, for tensors."""
    length, amplitude, noise = logs.exp().T[:, :, None, None]
    kernel = amplitude**2 * (-(((x[:, :, None] - x[:, None]) / length) ** 2) / 2).exp()
    factor = cholesky(kernel + (noise[:, 0] ** 2).expand_as(x).diag_embed())
    return (
        whiten(factor, y[..., None]).square().sum((1, 2)) / 2 + factor.diagonal(0, 1, 2).log().sum(1)
    ) / x.shape[1]


def _processes(la: Any, logs: Any, x: Any, y: Any) -> Any:
    logs, x, y = logs[:, :3].real / 4, x.real, y[..., 0].real
    if not hasattr(x, "requires_grad"):
        return importlib.import_module("jax").vmap(
            partial(importlib.import_module("gaussian_processes").loss, la=la)
        )(logs, x, y)
    side = {"upper": False} if la.__name__ == "torch.linalg" else {"lower": True}
    return _process_loss(la.cholesky, partial(la.solve_triangular, **side), logs, x, y)


def _jax_linalg(jax: Any) -> Any:
    return SimpleNamespace(cholesky=jax.numpy.linalg.cholesky, solve_triangular=_scipy(jax).solve_triangular)


IN_NUMPY = [
    _in_numpy("matmul", "gg"),
    _in_numpy("matrix_power", "g", 5),
    _in_numpy("solve", "gb"),
    *(_in_numpy(name, "g") for name in ("inv", "det", "slogdet", "matrix_norm")),
    _in_numpy("cholesky", "p"),
    *(_in_numpy(name, "p", fewer=8) for name in ("eigh", "eigvalsh")),
    *(_in_numpy(name, "g", fewer=8) for name in ("qr", "svd", "svdvals", "pinv", "cond", "matrix_rank")),
    *(_in_numpy(name, "g", fewer=64) for name in ("eig", "eigvals")),
]

WORKLOADS = [
    *IN_NUMPY,
    Workload("lstsq", "gb", lambda la, a, b: la.lstsq(a, b)[0], _by_pinv, _by_pinv, _by_pinv, 8),
    Workload(
        "solve_triangular",
        "lb",
        lambda la, a, b: la.solve_triangular(a, b, lower=True),
        lambda torch, a, b: torch.linalg.solve_triangular(a, b, upper=False),
        lambda cupy, a, b: _scipy(cupy).solve_triangular(a, b, lower=True),
        lambda jax, a, b: _scipy(jax).solve_triangular(a, b, lower=True),
    ),
    Workload(
        "cho_factor",
        "p",
        lambda la, a: la.cho_factor(a)[0],
        lambda torch, a: torch.linalg.cholesky(a, upper=True),
        None,
        lambda jax, a: _scipy(jax).cho_factor(a)[0],
    ),
    Workload(
        "cho_solve",
        "lb",
        lambda la, c, b: la.cho_solve((c, True), b),
        lambda torch, c, b: torch.cholesky_solve(b, c),
        None,
        lambda jax, c, b: _scipy(jax).cho_solve((c, True), b),
    ),
    Workload(
        "lu_factor",
        "g",
        lambda la, a: la.lu_factor(a)[0],
        lambda torch, a: torch.linalg.lu_factor(a)[0],
        None,
        lambda jax, a: _scipy(jax).lu_factor(a)[0],
    ),
    Workload(
        "lu_factor and lu_solve",
        "gb",
        _lu_solve,
        lambda torch, a, b: torch.linalg.lu_solve(*torch.linalg.lu_factor(a), b),
        None,
        lambda jax, a, b: _lu_solve(_scipy(jax), a, b),
    ),
    Workload(
        "ldl_factor and ldl_solve",
        "pb",
        _ldl_solve,
        lambda torch, a, b: torch.linalg.ldl_solve(*torch.linalg.ldl_factor(a), b),
        None,
        None,
        64,
        False,
    ),
    Workload(
        "solve_banded",
        "wb",
        lambda la, ab, b: la.solve_banded((2, 2), ab, b),
        _solve_banded,
        _solve_banded,
        _solve_banded,
    ),
    Workload(
        "solve_tridiagonal",
        "edeb",
        lambda la, *x: la.solve_tridiagonal(*x),
        _solve_tridiagonal,
        _solve_tridiagonal,
        _solve_tridiagonal,
    ),
    Workload(
        "eigh with b",
        "pp",
        lambda la, a, b: la.eigh(a, b=b),
        _eigh_by_cholesky,
        _eigh_by_cholesky,
        _eigh_by_cholesky,
        8,
    ),
    Workload(
        "eigh_tridiagonal",
        "de",
        lambda la, d, e: la.eigh_tridiagonal(d.real, e.real),
        _eigh_tridiagonal,
        _eigh_tridiagonal,
        _eigh_tridiagonal,
        8,
    ),
    Workload(
        "schur", "g", lambda la, a: la.schur(a), None, None, lambda jax, a: jax.lax.linalg.schur(a), 64, False
    ),
    Workload("polar", "g", lambda la, a: la.polar(a), _polar_by_svd, _polar_by_svd, _polar_by_svd, 8),
    Workload(
        "expm",
        "g",
        lambda la, a: la.expm(a),
        lambda torch, a: torch.linalg.matrix_exp(a),
        None,
        lambda jax, a: _scipy(jax).expm(a),
    ),
    _hermitian("hermitian_power", lambda xp, w: w**-0.5, -0.5),
    _hermitian("hermitian_exp", lambda xp, w: xp.exp(w)),
    _hermitian("hermitian_log", lambda xp, w: xp.log(w)),
    Workload(
        "example: Shampoo",
        "ppg",
        lambda la, *x: _shampoo(lambda a: la.hermitian_power(a, -0.25, floor=1e-4), *x),
        _shampoo_by_eigh,
        _shampoo_by_eigh,
        _shampoo_by_eigh,
        8,
        False,
    ),
    Workload(
        "example: Gaussian processes",
        "edb",
        _processes,
        lambda torch, *x: _processes(torch.linalg, *x),
        None,
        lambda jax, *x: _processes(_jax_linalg(jax), *x),
    ),
]
