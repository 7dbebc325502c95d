#!/usr/bin/env bash
# Usage: kinetics.sh PROGRAM [OTHER_SOLVER...]
# Runs examples/sundials, which compares itself with CVODE's solver, and holds it to Robertson's known solution.
set -euo pipefail
output=$(OPENBLAS_NUM_THREADS=1 "$1")
echo "$output"

place='.*'
if [[ ${BATCHLAS_REQUIRE_GPU:-} == 1 ]]; then place=GPU; fi
for solver in BatchLAS "${@:2}"; do
    grep -q "^$solver on the $place: .* cell 0 ends at 0.71583 9.1855e-06 0.28416$" <<<"$output"
    grep -q "^$solver on the $place: the block of cell 1234 is singular, in column 1$" <<<"$output"
done
