"""Writes the code samples of the README and the manual as source files, for the build to compile.

Usage: samples.py FOLDER PAGE...
A sample that has an #include is a whole file. Any other is the body of a function. Those in C are also compiled
as C++ and as CUDA, since users paste them there.
"""

import re
import sys
from pathlib import Path

SAMPLE = re.compile(r"^```(c|cuda|fortran)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FORTRAN = """subroutine {name}(queue, a_address, b_address, n, batch)
use batchlas
use, intrinsic :: iso_c_binding
implicit none
type(c_ptr) :: queue, a_address, b_address
integer :: n, batch, status
type(batchlas_view) :: a, b
{code}end subroutine
"""


def main() -> None:
    folder, *pages = map(Path, sys.argv[1:])
    sources = {"c": '#include "context.h"\n', "cuda": "", "fortran": ""}
    for page in pages:
        text = page.read_text()
        for sample in SAMPLE.finditer(text):
            language, code = sample.groups()
            line = text.count("\n", 0, sample.start(2)) + 1
            name = re.sub(r"\W", "_", f"{page.stem}_{line}")
            placed = f'#line {line} "{page}"\n{code}'
            if language == "fortran":
                sources[language] += FORTRAN.format(name=name, code=code)
            else:
                sources[language] += placed if "#include" in code else f"void {name}(void) {{\n{placed}}}\n"
    files = {
        "c": sources["c"],
        "cpp": sources["c"],
        "cu": sources["c"] + sources["cuda"],
        "f90": sources["fortran"],
    }
    for suffix, text in files.items():
        (folder / f"samples.{suffix}").write_text(text)


if __name__ == "__main__":
    main()
