"""Rewrites the tables in docs/performance.md, and draws the manual's plots, from the benchmark's CSV."""

import argparse
import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
TYPES = {"s": "float", "d": "double", "c": "complex float", "z": "complex double"}
PLOTTED = ["gemm", "potrf", "getrf", "gesv", "geqrf", "syev", "gesvd"]
PYTHON_ORDERS = ["4", "8", "64", "512"]  # those of the CSV that the page has room for
TABLE = re.compile(r"^(<!-- table: (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)
GROUPS = {
    "layouts": re.compile(
        r"(?!gtsv)\w+_(\d+x\d+x\d+|t_k\d+|r\d+|pointers|outlier|interleaved)|inverse|condense"
    ),
    "systems": re.compile(r"(gtsv|gbsv|pbsv|cg|bicgstab|gmres)\w*"),
    "eigenpairs": re.compile(r"(lowest|lobpcg|ortho)_\w+"),
    "general": re.compile(r"geev|geev_values|expm|sytrf|polar"),
}


@dataclass(frozen=True)
class Case:
    op: str
    type: str
    n: int
    batch: int
    own: bool
    speedup: float | None
    floor_ratio: float
    ms: float

    def cell(self) -> str:
        floor = f"({rounded(self.floor_ratio)})"
        star = "" if self.own else "\\*"
        return floor if self.speedup is None else f"{rounded(self.speedup)}{star} {floor}"


def rounded(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 9.95 else 1 if ratio >= 1.495 else 2}f}"


def read(path: Path) -> list[Case]:
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return [
        Case(
            row["op"],
            row["type"],
            int(row["n"]),
            int(row["batch"]),
            row["route"].startswith("own"),
            float(row["vendor_ms"]) / float(row["ms"]) if row["vendor_ms"] else None,
            float(row["ms"]) / float(row["floor_ms"]),
            float(row["ms"]),
        )
        for row in csv.DictReader(lines)
    ]


def table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def table(cases: list[Case], op: str) -> str:
    """Has a column for the batch unless that depends on the type, as one that fills the memory does."""
    columns = [[case for case in cases if (case.op, case.type) == (op, letter)] for letter in TYPES]
    if not all(columns) or len({tuple(case.n for case in column) for column in columns}) > 1:
        raise SystemExit(f"the results do not have the same sizes of {op} in all four types")
    rows = sorted(zip(*columns, strict=True), key=lambda row: (row[0].n, row[0].batch))
    fixed = all(case.batch == row[0].batch for row in rows for case in row)
    names = ["n", *(["batch"] if fixed else []), *TYPES.values()]
    text = table_line(names) + "|---" * len(names) + "|\n"
    for row in rows:
        batch = [f"{row[0].batch:,}"] if fixed else []
        text += table_line([str(row[0].n), *batch, *(case.cell() for case in row)])
    return text


def group_table(cases: list[Case], group: str) -> str:
    """Has a line for each case, since these operations have only a size or two each."""
    names = ["operation", "n", "batch in double", "ms in double", *TYPES.values()]
    text = table_line(names) + "|---" * len(names) + "|\n"
    found = {(case.op, case.n, case.type): case for case in cases}
    for case in cases:
        if case.type == "d" and GROUPS[group].fullmatch(case.op):
            cells = (found[case.op, case.n, letter].cell() for letter in TYPES)
            text += table_line([f"`{case.op}`", str(case.n), f"{case.batch:,}", f"{case.ms:.3g}", *cells])
    return text


def device_table(cases: list[Case]) -> str:
    """Users' kernels are timed in double alone."""
    text = table_line(["operation", "n", "batch", "ms", "times the floor"]) + "|---" * 5 + "|\n"
    for case in cases:
        if case.op.startswith("device_"):
            figures = [str(case.n), f"{case.batch:,}", f"{case.ms:.3g}", rounded(case.floor_ratio)]
            text += table_line([f"`{case.op}`", *figures])
    return text


def only_real(cases: list[Case]) -> list[Case]:
    """The cases that are timed in float and double alone. A batch that fills the memory is the same in double
    as in complex float."""
    s, d, c = ({(x.op, x.n, x.batch) for x in cases if x.type == letter} for letter in "sdc")
    return [x for x in cases if (x.op, x.n, x.batch) in (s & d) - c]


def real_table(cases: list[Case]) -> str:
    text = table_line(["operation", "n", "batch", "ms in double", "float", "double"]) + "|---" * 6 + "|\n"
    singles, doubles = ([case for case in cases if case.type == letter] for letter in "sd")
    for s, d in zip(singles, doubles, strict=True):
        text += table_line([f"`{d.op}`", str(d.n), f"{d.batch:,}", f"{d.ms:.3g}", s.cell(), d.cell()])
    return text


def rows_of(path: Path) -> dict[str, list[dict[str, str]]]:
    """By the first column."""
    rows: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(path.read_text().splitlines()):
        rows.setdefault(row["op"], []).append(row)
    return rows


def other_libraries_table(cases: list[Case], path: Path) -> str:
    """Has a line for each operation, and in it the speed-up at each size that the fastest peer was timed on."""
    ours = {(case.op, case.type, case.n, case.batch): case.ms for case in cases}
    text = table_line(["operation", "peer, measured separately", "n: our speed-up"]) + "|---" * 3 + "|\n"
    for op, rows in rows_of(path).items():
        for peer in dict.fromkeys(row["peer"] for row in rows):
            cells = (
                f"{x['n']}: {rounded(float(x['ms']) / ours[op, x['type'], int(x['n']), int(x['batch'])])}"
                for x in rows
                if x["peer"] == peer
            )
            text += table_line([f"`{op}`", peer, "; ".join(cells)])
    return text


def python_cell(row: dict[str, str]) -> str:
    peers = {"P": row["torch_ms"], "C": row["cupy_ms"], "J": row["jax_ms"]}
    fastest = min(((float(ms), letter) for letter, ms in peers.items() if ms), default=None)
    return f"{float(row['ms']):.3g}" + (f" ({rounded(float(row['speedup']))}, {fastest[1]})" if fastest else "")


def jit_cell(row: dict[str, str]) -> str:
    ms = float(row["jit_ms"])
    return f"{ms:.3g}" + (f" ({rounded(float(row['jax_ms']) / ms)})" if row["jax_ms"] else "")


def python_table(path: Path, mode: str) -> str:
    """Has a column for each order, and another for each that was timed under jax.jit."""
    functions = {
        name: found
        for name, rows in rows_of(path).items()
        if (found := {row["n"]: row for row in rows if row["pass"] == mode})
    }
    jitted = [n for n in PYTHON_ORDERS if functions["solve"][n]["jit_ms"]]
    names = ["function", *(f"n = {n}" for n in PYTHON_ORDERS), *(f"jitted, n = {n}" for n in jitted)]
    text = table_line(names) + "|---" * len(names) + "|\n"
    for name, rows in functions.items():
        eager = (python_cell(rows[n]) if n in rows else "" for n in PYTHON_ORDERS)
        under_jit = (jit_cell(rows[n]) if n in rows and rows[n]["jit_ms"] else "" for n in jitted)
        text += table_line([name, *eager, *under_jit])
    return text


def numpy_table(path: Path) -> str:
    functions = rows_of(path)
    names = [f"{int(row['batch']):,} of {row['n']} x {row['n']}" for row in functions["solve"]]
    text = table_line(["function", *names]) + "|---" * (len(names) + 1) + "|\n"
    for name, rows in functions.items():
        text += table_line([name, *(f"{float(row['ms']) / float(row['numpy_ms']):.2f}" for row in rows)])
    return text


def draw(axes: Axes, cases: list[Case], letter: str) -> None:
    """Draws the largest batch of each size, unless it leaves most of the card idle."""
    cases = [case for case in cases if case.batch >= 128]
    for op in PLOTTED:
        by_batch = sorted((c for c in cases if (c.op, c.type) == (op, letter)), key=lambda c: c.batch)
        points = sorted({case.n: case.speedup for case in by_batch if case.speedup}.items())
        if points:
            axes.plot(*zip(*points, strict=True), "o-", markersize=3, label=op)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", yscale="log", xlabel="n", ylabel="times the vendor's speed", title=TYPES[letter])
    sizes, speedups = [2**k for k in range(1, 10)], [1, 2, 5, 10, 20, 50, 100, 200, 500]
    axes.set_xticks(sizes, [str(n) for n in sizes])
    axes.set_yticks(speedups, [str(x) for x in speedups])
    axes.minorticks_off()
    axes.grid(alpha=0.3)


def plot(cases: list[Case], letters: str, path: Path) -> None:
    side = 1 if len(letters) == 1 else 2
    figure = plt.figure(figsize=(4 + 3.5 * side, 1 + 3 * side), layout="constrained")
    for place, letter in enumerate(letters, 1):
        draw(figure.add_subplot(side, side, place), cases, letter)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", default=ROOT / "bench/results/h100.csv")
    results = read(parser.parse_args().results)
    real = only_real(results)
    cases = [case for case in results if case not in real]
    page = DOCS / "performance.md"

    def rewritten(found: re.Match[str]) -> str:
        if found[2] in ("forward", "backward"):
            return found[1] + python_table(ROOT / "bench/results/h100-python.csv", found[2])
        if found[2] == "other_libraries":
            return found[1] + other_libraries_table(results, ROOT / "bench/results/h100-other-libraries.csv")
        if found[2] == "real":
            return found[1] + real_table(real)
        if found[2] == "numpy":
            return found[1] + numpy_table(ROOT / "bench/results/host-numpy.csv")
        if found[2] == "device":
            return found[1] + device_table(cases)
        return found[1] + (group_table if found[2] in GROUPS else table)(cases, found[2])

    page.write_text(TABLE.sub(rewritten, page.read_text()))
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "batchlas"})  # the same file for the same data
    plot(cases, "d", DOCS / "speedup-double.svg")
    plot(cases, "".join(TYPES), DOCS / "speedup.svg")


if __name__ == "__main__":
    main()
