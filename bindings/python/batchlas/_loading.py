"""Loads the extension, after the CUDA libraries that it needs.

Those in pip's nvidia-* packages come first. PyTorch and JAX use them, and a process holds only one copy of
each, so a toolkit's copy would take their place. Without them the loader looks in the toolkit of the build.
"""

import ctypes
import sys
from pathlib import Path

from ._build import CUDA_MAJOR

# Each needs only earlier ones. CUDA 12 has a folder for each, and later versions one for all.
_FOLDERS = {
    "cudart": "cuda_runtime",
    "nvJitLink": "nvjitlink",
    "cublasLt": "cublas",
    "cublas": "cublas",
    "cusparse": "cusparse",
    "cusolver": "cusolver",
}


def _load_from_packages() -> None:
    for name, own_folder in _FOLDERS.items():
        folder = own_folder if CUDA_MAJOR == 12 else f"cu{CUDA_MAJOR}"
        found = (
            path for root in sys.path for path in Path(root, "nvidia", folder, "lib").glob(f"lib{name}.so.*")
        )
        if path := next(found, None):
            ctypes.CDLL(str(path))


if CUDA_MAJOR:
    _load_from_packages()
try:
    from . import _native as native
except ImportError as error:
    if "libcu" in str(error):
        raise ImportError(
            f"{error}. To get CUDA's libraries: pip install 'batchlas[cuda{CUDA_MAJOR}]'"
        ) from error
    raise

__all__ = ["native"]
