"""Times the Python package beside torch.linalg, cupy.linalg and jitted jax.numpy.linalg, and prints a CSV.

All get the same contiguous data, allocate their results, and wait. A time is the least of several calls, and
the speed-up is over the fastest peer. A peer that is not installed is left out.
"""

import argparse
import csv
import importlib
import importlib.util
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

import batchlas

# Items in a batch, by order. Where a peer loops over the items, few enough to keep its call short.
BATCHES = {
    "eigh": {4: 16384, 8: 16384, 16: 16384, 32: 16384, 64: 256, 128: 64},
    "svd": {4: 16384, 8: 16384, 16: 16384, 32: 4096, 64: 64, 128: 16},
    "qr": {4: 1024, 8: 1024, 16: 1024, 32: 1024, 64: 1024, 128: 256},
    "solve": {4: 65536, 8: 65536, 16: 65536, 32: 16384, 64: 4096, 128: 1024},
}
MOST_CALLS = 20
PEERS = ["torch", "cupy", "jax"]


def operands(name: str, n: int, batch: int, dtype: torch.dtype, device: str) -> list[torch.Tensor]:
    a = torch.randn(batch, n, n, dtype=dtype, device=device)
    if name == "solve":
        return [a, torch.randn(batch, n, 1, dtype=dtype, device=device)]
    return [(a + a.mH).contiguous() if name == "eigh" else a]


def residual(name: str, inputs: list[torch.Tensor], result: Any) -> float:
    """The worst item's backward error, in units of n times the machine epsilon."""
    a, norm = inputs[0], torch.linalg.matrix_norm
    if name == "solve":
        errors = norm(a @ result - inputs[1]) / norm(result)
    elif name == "qr":
        errors = norm(result[0] @ result[1] - a)
    else:
        left, values, right = result if name == "svd" else (result[1], result[0], result[1].mH)
        errors = norm(left * values[:, None, :] @ right - a)
    return float((errors / norm(a)).max() / (a.shape[-1] * torch.finfo(a.dtype).eps))


def peer_call(peer: str, name: str, inputs: list[torch.Tensor]) -> Callable[[], Any] | None:
    if peer == "torch":
        return partial(getattr(torch.linalg, name), *inputs)
    if not importlib.util.find_spec(peer) or not inputs[0].is_cuda:
        return None
    library = importlib.import_module(peer)
    if peer == "cupy":
        return partial(getattr(library.linalg, name), *map(library.from_dlpack, inputs))
    library.config.update("jax_enable_x64", True)
    function = getattr(library.numpy.linalg, name)
    jitted = library.jit(partial(function, symmetrize_input=False) if name == "eigh" else function)
    arrays = [library.numpy.asarray(x.cpu().numpy()) for x in inputs]
    return lambda: library.block_until_ready(jitted(*arrays))


def as_tensors(result: Any) -> Any:
    return (
        [torch.from_dlpack(x) for x in result]
        if isinstance(result, tuple | list)
        else torch.from_dlpack(result)
    )


def measure(call: Callable[[], Any], device: str, budget: float) -> tuple[float, Any]:
    """Makes two calls, and more while the budget lasts."""
    wait = torch.get_device_module(device).synchronize
    times: list[float] = []
    while len(times) < 2 or (len(times) < MOST_CALLS and sum(times) < budget):
        wait()
        start = time.perf_counter()
        result = call()
        wait()
        times.append(time.perf_counter() - start)
    return min(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--type", choices=["float32", "float64", "complex64", "complex128"], default="float64")
    parser.add_argument("--orders", type=int, nargs="+", choices=BATCHES["svd"], default=list(BATCHES["svd"]))
    parser.add_argument("--seconds", type=float, default=0.05, help="to spend on repeating each call")
    args = parser.parse_args()

    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the card
    torch.manual_seed(0)
    machine = torch.cuda.get_device_name() if args.device == "cuda" else "host"
    names = [*filter(importlib.util.find_spec, PEERS), "batchlas"]
    print(machine, *(f"{x} {importlib.import_module(x).__version__}" for x in names), sep=", ", file=sys.stderr)
    table = csv.writer(sys.stdout, lineterminator="\n")
    times = [f"{peer}_ms" for peer in PEERS]
    table.writerow(["op", "type", "n", "batch", "ms", *times, "speedup", "residual", "peer_residual"])
    for n in args.orders:
        for name, batches in BATCHES.items():
            inputs = operands(name, n, batches[n], getattr(torch, args.type), args.device)
            ours, result = measure(partial(getattr(batchlas, name), *inputs), args.device, args.seconds)
            calls = {peer: peer_call(peer, name, inputs) for peer in PEERS}
            runs = {peer: measure(call, args.device, args.seconds) for peer, call in calls.items() if call}
            fastest, reference = min(runs.values(), key=lambda run: run[0])
            figures = [1e3 * ours, *(1e3 * runs[peer][0] if peer in runs else None for peer in PEERS)]
            figures += [fastest / ours, *(residual(name, inputs, as_tensors(x)) for x in (result, reference))]
            cells = ("" if x is None else f"{x:.4g}" for x in figures)
            table.writerow([name, args.type, n, batches[n], *cells])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
