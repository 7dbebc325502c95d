#!/usr/bin/env bash
# Usage: solve_sparse.sh PROGRAM
# Runs examples/solve_sparse on good and bad files, and on the public ones under BATCHLAS_TEST_DATA.
set -euo pipefail
program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# solves FILE SOLVER: the last line names the solver, and ends with a small residual.
solves() {
    "$program" "$1" >"$scratch/output"
    cat "$scratch/output"
    tail -n 1 "$scratch/output" | grep "^$2" | awk '{ exit !($NF + 0 <= 1.5e-10) }'
}

refuses() {
    if "$program" "$1" 2>"$scratch/message"; then return 1; fi
    grep "$2" "$scratch/message"
}

# Writes a file from its lines, and prints its path.
matrix() {
    printf '%s\n' "%%MatrixMarket matrix coordinate real general" "$@" >"$scratch/matrix.mtx"
    echo "$scratch/matrix.mtx"
}

mapfile -t diagonal < <(for i in {1..30}; do echo "$i $i 4"; done)
solves "$(matrix "2 2 2" "1 2 1" "2 1 3")" "banded LU"
solves "$(matrix "30 30 32" "${diagonal[@]}" "1 30 1" "30 1 1")" "CG with IC"
solves "$(matrix "30 30 31" "${diagonal[@]}" "1 30 1")" "GMRES with ILU"
refuses "$(matrix "1 2 1" "1 1 1")" "not square: it is 1 x 2"
refuses "$(matrix "1 1 1" "1 1 nan")" "not finite"
refuses "$scratch/absent.mtx" "absent.mtx"

for name in LFAT5 bcsstk01 bcsstk02 can___24 complex full full_symmetric nos4 plskz362 skew_int32 west0067 young1c; do
    if [[ -n ${BATCHLAS_TEST_DATA:-} ]]; then solves "$BATCHLAS_TEST_DATA/collection/$name.mtx" ""; fi
done
