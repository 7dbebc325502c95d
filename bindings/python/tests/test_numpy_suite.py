"""NumPy's own tests of numpy.linalg. Run as a script, this file puts our functions in the place of theirs."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import batchlas

# Tests that may fail, by the line of docs/python.md that says why.
DIFFERENCES = {
    "subclasses of ndarray": r"Test(Solve|Inv)::test_0_size",
    "single precision": r"TestLstsq::test_(non)?sq_cases|TestQR::test_mode_all_but_economic",
    "a singular value that is only rounding": r"TestLstsq::test_rcond",
    "other types": r"TestMatrixPower::\w+\[dt(9|12|15|16)\]|test_unsupported_commontype",
    "messages": r"test_pinv_rtol_arg|TestMatrixRank::test_matrix_rank",
    "always complex, before NumPy 2.5": r"TestEig(vals)?::test_(types|0_size)",
}


def test_only_the_listed_differences_fail(tmp_path):
    run = subprocess.run([sys.executable, __file__], capture_output=True, text=True, cwd=tmp_path, check=False)
    failed = re.findall(r"^(?:FAILED|ERROR) \S*?::(\S+)", run.stdout, re.MULTILINE)
    assert [name for name in failed if not re.match("|".join(DIFFERENCES.values()), name)] == []
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) > 350


if __name__ == "__main__":
    for name in batchlas.__all__:
        if name.islower() and hasattr(np.linalg, name):
            setattr(np.linalg, name, getattr(batchlas, name))
    suite = Path(np.linalg.__file__).parent / "tests" / "test_linalg.py"
    pytest.main(
        ["-q", "--tb=no", "-rfE", "--noconftest", "-p", "no:cacheprovider", "-m", "not slow", str(suite)]
    )
