"""Times the Python package beside PyTorch, CuPy and jitted JAX, and prints a CSV.

All get the same contiguous data at full precision, allocate their results, and wait. A time is the least of
several calls. "backward" is a forward and a backward pass. `ms` is ours on tensors, `jit_ms` ours under
jax.jit, and the speed-up that of `ms` over the fastest peer. `difference` compares the two results, relative to
the largest entry. A peer that is not installed, or that refuses a call, is left out.
"""

import argparse
import csv
import importlib
import importlib.util
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import torch
from workloads import WORKLOADS, Function, Workload, make_operands

import batchlas

# Items in a batch, by order. The first case shows the cost of a call, and has PyTorch as its only peer.
BATCHES = {4: 16, 8: 16384, 16: 8192, 32: 4096, 64: 1024, 128: 256, 256: 64, 512: 16}
MOST_CALLS = 200
PEERS = ["torch", "cupy", "jax"]
REFUSALS = (NotImplementedError, AttributeError, TypeError, ValueError, RuntimeError)


class Case(NamedTuple):
    name: str
    mode: str
    n: int
    batch: int
    calls: dict[str, Callable[[], Any]]


def leaves(result: Any) -> list[Any]:
    return list(result) if isinstance(result, tuple | list) else [result]


def torch_backward(function: Function, *inputs: torch.Tensor) -> Any:
    """Finds the gradients of half the results' squared norm, which the choice of vectors does not change, and
    returns the last."""
    outputs = [y for y in leaves(function(*inputs)) if y.requires_grad]
    return torch.autograd.grad(outputs, inputs, [y.detach() for y in outputs])[-1]


def jax_backward(function: Function, *inputs: Any) -> Any:
    jax = importlib.import_module("jax")
    outputs, pull_back = jax.vjp(function, *inputs)
    return pull_back(jax.tree.map(lambda y: y.conj(), outputs))[::-1]


def dense_calls(work: Workload, mode: str, arrays: list[Any], device: str, peers: list[str]) -> dict[str, Any]:
    """JAX's are not yet compiled."""
    backward = mode == "backward"
    tensors = [torch.tensor(x, device=device, requires_grad=backward) for x in arrays]
    calls: dict[str, Any] = {}
    for who, function, module in (("batchlas", work.ours, batchlas), ("torch", work.torch, torch)):
        if function:
            calls[who] = partial(
                partial(torch_backward, partial(function, module)) if backward else partial(function, module),
                *tensors,
            )
    if "cupy" in peers and work.cupy and not backward:
        cupy = importlib.import_module("cupy")
        calls["cupy"] = partial(work.cupy, cupy, *map(cupy.from_dlpack, tensors))
    if "jax" in peers:
        jax = importlib.import_module("jax")
        inputs = jax.device_put(arrays, jax.devices(device)[0])
        for who, function, module in (
            ("jit", work.ours, importlib.import_module("batchlas.jax")),
            ("jax", work.jax, jax),
        ):
            if function:
                whole = (
                    partial(jax_backward, partial(function, module)) if backward else partial(function, module)
                )
                calls[who] = partial(jax.jit(whole), *inputs)
    return calls


def cases_of_order(n: int, args: argparse.Namespace, installed: list[str]) -> Iterator[Case]:
    peers = ["torch"] if n == min(BATCHES) else installed
    for work in WORKLOADS:
        batch = args.batch or max(BATCHES[n] // work.fewer, 16)
        if not args.op or work.name in args.op:
            arrays = make_operands(work.operands, n, batch, args.type)
            for mode in ["forward", "backward"][: 1 + work.differentiable]:
                yield Case(work.name, mode, n, batch, dense_calls(work, mode, arrays, args.device, peers))
    if len(peers) > 1 and args.device == "cuda" and importlib.util.find_spec("scipy"):
        from sparse_workloads import NAMES, sparse_calls

        for name in (x for x in NAMES if not args.op or f"sparse {x}" in args.op):
            batch = args.batch or (16 if name == "eigsh" else BATCHES[n] // 4)
            calls = sparse_calls(name, n, batch, args.type, partial(torch.tensor, device=args.device), peers)
            yield Case(f"sparse {name}", "forward", n, batch, calls)


def compile_ahead(cases: list[Case]) -> None:
    """Compiling takes most of a run, so JAX does it on all cores. What it cannot compile is left out."""

    def compile_one(calls: dict[str, Any], who: str) -> None:
        try:
            calls[who] = partial(calls[who].func.lower(*calls[who].args).compile(), *calls[who].args)
        except NotImplementedError:
            if who != "jax":
                raise
            del calls[who]

    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(compile_one, case.calls, who)
            for case in cases
            for who in ("jit", "jax")
            if who in case.calls
        ]
    for job in jobs:
        job.result()


def measure(call: Callable[[], Any], device: str, budget: float) -> tuple[float, Any]:
    """Makes two calls, and more while the budget lasts. The first does not count against it."""
    wait = torch.get_device_module(device).synchronize
    times: list[float] = []
    while len(times) < 2 or (len(times) < MOST_CALLS and sum(times[1:]) < budget):
        wait()
        start = time.perf_counter()
        result = leaves(call())
        if hasattr(result[0], "block_until_ready"):
            result[0].block_until_ready()
        else:
            wait()
        times.append(time.perf_counter() - start)
    return min(times), result[0]


def difference(ours: Any, theirs: Any) -> float:
    """Of the sorted magnitudes, so that the order of values and the signs of vectors do not count."""
    x, y = (
        torch.from_dlpack(z.detach().resolve_conj() if torch.is_tensor(z) else z).abs().flatten().sort()[0]
        for z in (ours, theirs)
    )
    return float((x - y).abs().max() / y[-1])


def figures(case: Case, device: str, budget: float) -> list[float | None]:
    runs = {}
    for who, call in case.calls.items():
        try:
            runs[who] = measure(call, device, budget)
        except REFUSALS as error:
            if who not in PEERS:
                raise
            print(
                f"{case.name}, {case.mode}, n = {case.n}: {who} is left out: {str(error)[:80]}", file=sys.stderr
            )
    times = [1e3 * runs[who][0] if who in runs else None for who in ("batchlas", "jit", *PEERS)]
    fastest = min((runs[peer] for peer in PEERS if peer in runs), key=lambda run: run[0], default=None)
    ours, result = runs["batchlas"]
    return [*times, *((fastest[0] / ours, difference(result, fastest[1])) if fastest else (None, None))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--type", choices=["float32", "float64", "complex64", "complex128"], default="float64")
    parser.add_argument("--orders", type=int, nargs="+", choices=BATCHES, default=[4, 8, 64])
    parser.add_argument(
        "--batch", type=int, help="the items in every case, rather than a number for each order"
    )
    parser.add_argument("--op", nargs="+", help="the names in the first column that are wanted")
    parser.add_argument("--seconds", type=float, default=0.02, help="to spend on repeating each call")
    args = parser.parse_args()
    if args.batch is not None and args.batch < 1:
        parser.error("--batch must be 1 or more")

    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the card
    os.environ.update(JAX_ENABLE_X64="true", JAX_DEFAULT_MATMUL_PRECISION="highest")
    installed = [x for x in PEERS if importlib.util.find_spec(x) and (x != "cupy" or args.device == "cuda")]
    machine = torch.cuda.get_device_name() if args.device == "cuda" else "host"
    versions = (f"{x} {importlib.import_module(x).__version__}" for x in (*installed, "batchlas"))
    print(machine, *versions, sep=", ", file=sys.stderr)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(
        [
            "op",
            "pass",
            "type",
            "n",
            "batch",
            "ms",
            "jit_ms",
            *(f"{x}_ms" for x in PEERS),
            "speedup",
            "difference",
        ]
    )
    for n in args.orders:
        cases = list(cases_of_order(n, args, installed))
        compile_ahead(cases)
        for case in cases:
            cells = ("" if x is None else f"{x:.4g}" for x in figures(case, args.device, args.seconds))
            table.writerow([case.name, case.mode, args.type, n, case.batch, *cells])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
