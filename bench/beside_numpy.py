"""Times the Python package beside numpy.linalg on NumPy's arrays, and prints a CSV.

The two take turns, and a time is the least of several calls. Set OPENBLAS_NUM_THREADS=1 for steady figures.
"""

import argparse
import csv
import sys
import time
from typing import Any

import numpy as np
from workloads import IN_NUMPY, Workload, make_operands

import batchlas

SIZES = [(4, 16), (4, 2000), (16, 300), (64, 20), (256, 2)]


def lstsq_of_one(la: Any, a: Any, b: Any) -> Any:
    return la.lstsq(a[0], b[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--type", choices=["float32", "float64", "complex64", "complex128"], default="float64")
    parser.add_argument("--seconds", type=float, default=0.3, help="to spend on each case")
    args = parser.parse_args()
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["op", "type", "n", "batch", "ms", "numpy_ms"])
    for work in [*IN_NUMPY, Workload("lstsq", "gb", lstsq_of_one, None, None, None)]:
        for n, batch in SIZES:
            arrays, least = make_operands(work.operands, n, batch, args.type), [np.inf, np.inf]
            end = time.perf_counter() + args.seconds
            while time.perf_counter() < end:
                for k, module in enumerate((batchlas, np.linalg)):
                    start = time.perf_counter()
                    work.ours(module, *arrays)
                    least[k] = min(least[k], time.perf_counter() - start)
            table.writerow(
                [
                    work.name,
                    args.type,
                    n,
                    1 if work.name == "lstsq" else batch,
                    *(f"{1e3 * x:.4g}" for x in least),
                ]
            )


if __name__ == "__main__":
    main()
