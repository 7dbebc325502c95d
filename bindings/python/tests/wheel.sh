#!/usr/bin/env bash
# Usage: wheel.sh PYTHON
# Builds a wheel, and installs it in a fresh environment as a user would. It leaves CUDA out, so that the kernels are
# not compiled again.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$1" -m pip wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps \
    --config-settings cmake.define.BATCHLAS_CUDA=OFF "$root"
"$1" -m venv fresh
fresh/bin/pip install --quiet --disable-pip-version-check --no-compile batchlas-*-cp310-abi3-*.whl
fresh/bin/python - <<'END'
import sys
from importlib.metadata import version
from pathlib import Path

import batchlas

package = Path(batchlas.__file__).parent
assert package.is_relative_to(sys.prefix)
assert all((package / name).exists() for name in ("py.typed", "_native.pyi", "openblas/LICENSE.txt"))
assert version("batchlas") == batchlas.__version__
assert batchlas.solve([[2, 0], [0, 4]], [2, 8]).tolist() == [1, 2]
loaded = {Path(line.split()[-1]) for line in open("/proc/self/maps") if "blas" in line or "lapack" in line}
assert all(path.is_relative_to(sys.prefix) for path in loaded), loaded
END
