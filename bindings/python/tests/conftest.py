"""Runs each test on every kind of array that this machine has. BATCHLAS_REQUIRE_GPU=1 forbids the skips."""

import functools
import importlib
import os

import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX leaves the others no memory
os.environ.setdefault("JAX_NUM_CPU_DEVICES", "2")

KINDS = ["numpy", "torch-cpu", "torch-cuda", "cupy"]


class Kind:
    def __init__(self, name):
        self.name = name
        self.library, _, self.place = name.partition("-")
        self.xp = importlib.import_module(self.library)
        self.on_gpu = name == "cupy" or self.place == "cuda"
        self.functions = importlib.import_module("batchlas.jax" if self.library == "jax" else "batchlas")
        if self.library == "jax":
            self.xp.config.update("jax_enable_x64", True)
            self.xp.config.update(
                "jax_disable_most_optimizations", self.xp.default_backend() == "cpu"
            )  # for time
        if self.on_gpu and not (
            self.xp.default_backend() == "gpu" if self.library == "jax" else self.xp.cuda.is_available()
        ):
            raise ImportError("there is no GPU")

    def put(self, x):
        if self.library == "torch":
            return self.xp.tensor(np.array(x), device=self.place)
        if self.library == "jax":
            return self.xp.device_put(np.array(x), self.xp.devices(self.place)[0])
        return self.xp.array(x)

    def get(self, x):
        """The array on the host, after a check that it is of this kind."""
        if self.library == "numpy":
            assert isinstance(x, np.ndarray | np.generic)
        elif self.library == "cupy":
            assert isinstance(x, self.xp.ndarray)
            return x.get()
        elif self.library == "jax":
            assert x.devices() == {self.xp.devices(self.place)[0]}
        else:
            assert x.device.type == self.place
            return x.detach().cpu().resolve_conj().numpy()
        return np.asarray(x)


_kind = functools.cache(Kind)


def load(name):
    try:
        return _kind(name)
    except ImportError as error:
        required = os.environ.get("BATCHLAS_REQUIRE_GPU") == "1"
        return (pytest.fail if required else pytest.skip)(f"{name}: {error}")


@pytest.fixture(params=KINDS)
def kind(request):
    return load(request.param)


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def tensors(request):
    return load(request.param)


@pytest.fixture(params=["jax-cpu", "jax-cuda"])
def jax_arrays(request):
    return load(request.param)


@pytest.fixture(params=["torch-cpu", "torch-cuda", "jax-cpu", "jax-cuda"])
def differentiable(request):
    return load(request.param)


@pytest.fixture(params=["float32", "float64", "complex64", "complex128"])
def dtype(request):
    return np.dtype(request.param)


@pytest.fixture
def matrices():
    """Makes stacks whose singular values are near 1."""
    rng = np.random.default_rng(7)

    def make(*shape, dtype=np.float64, hermitian=False):
        x = rng.uniform(-1, 1, shape)
        if np.dtype(dtype).kind == "c":
            x = x + 1j * rng.uniform(-1, 1, shape)
        x = x / (2 * max(*shape[-2:], 1)) + np.eye(*shape[-2:])
        return ((x + x.conj().swapaxes(-1, -2)) / 2 if hermitian else x).astype(dtype)

    return make


def assert_same(got, wanted):
    assert got.shape == wanted.shape
    assert got.dtype == wanted.dtype
    tolerance = 30 * max(*got.shape[-2:], 5, 1) * np.finfo(got.dtype).eps
    np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance, equal_nan=False)


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def assert_orthonormal(x):
    gram = adjoint(x) @ x
    assert_same(gram, np.broadcast_to(np.eye(x.shape[-1], dtype=x.dtype), gram.shape))
