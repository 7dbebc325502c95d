"""The samples in docs/python.md, the examples and the benchmark."""

import csv
import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import load

import batchlas

ROOT = Path(__file__).resolve().parents[3]
PAGE = ROOT / "docs" / "python.md"


def samples_in(page):
    return re.findall(r"^```python\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


SAMPLES = samples_in(PAGE)


def test_transcripts_print_what_they_show():
    text = "\n".join(sample for sample in SAMPLES if sample.startswith(">>>"))
    test = doctest.DocTestParser().get_doctest(text, {"batchlas": batchlas}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted
    assert not failed


def test_first_sample_runs_on_a_gpu():
    code = compile(SAMPLES[0], PAGE.name, "exec")
    load("torch-cuda")
    names = {}
    exec(code, names)
    assert names["w"].shape == (100_000, 8)
    assert names["v"].is_cuda


@pytest.mark.parametrize(
    ("place", "needs", "result"), [(0, "torch-cpu", "x.grad"), (1, "jax-cpu", "gradients")]
)
def test_the_samples_of_training(place, needs, result):
    load(needs)
    page, names = PAGE.with_name("python-training.md"), {}
    exec(compile(samples_in(page)[place], page.name, "exec"), names)
    assert np.isfinite(np.asarray(eval(result, names))).all()


@pytest.mark.parametrize(("example", "needs"), [("shampoo", "torch-cpu"), ("gaussian_processes", "jax-cpu")])
def test_the_examples_check_themselves(example, needs):
    load(needs)
    subprocess.run([sys.executable, ROOT / "examples" / "python" / f"{example}.py"], check=True)


def test_the_benchmark_runs_and_agrees_with_its_peer():
    load("torch-cpu")
    command = [
        sys.executable,
        ROOT / "bench" / "beside_torch.py",
        "--device",
        "cpu",
        "--orders",
        "4",
        "--seconds",
        "0",
    ]
    rows = list(
        csv.DictReader(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines())
    )
    assert {name for row in rows for name in row["op"].split()} >= {
        name for name in batchlas.__all__ if name.islower()
    }
    assert max(float(row["difference"] or 0) for row in rows) < 1e-9
