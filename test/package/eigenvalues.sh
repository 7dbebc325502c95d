#!/usr/bin/env bash
# Usage: eigenvalues.sh PROGRAM [--without-options]
# Runs examples/eigenvalues on good and bad files, and on each file under BATCHLAS_TEST_DATA that has a .eig.
set -euo pipefail
program=$1 without_options=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0 failed=0

count() {
    if [[ -n $without_options && $* =~ \ --(lowest|highest) ]]; then
        return
    elif "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $*"
    fi
}

# The references are good to 1e-13 of the largest value, and LAPACK's tests allow 30 n eps on top.
solves() {
    "$program" "$1" >"$scratch/values" && paste "$scratch/values" "$2" | awk '
        function abs(x) { return x < 0 ? -x : x }
        NF != 2 || $1 !~ /^-?[0-9]\.[0-9]+e[-+][0-9]+$/ { bad = 1 }
        abs($1 - $2) > error { error = abs($1 - $2) }
        abs($2) > largest { largest = abs($2) }
        END { exit bad || !NR || error > (1e-13 + 30 * NR * 2 ^ -53) * largest }'
}

# The same for the values that an option asks for, from the whole reference.
finds() {
    local keep=head
    [[ $3 == --lowest ]] || keep=tail
    "$program" "$3" "$4" "$1" >"$scratch/values" && paste "$scratch/values" <($keep -n "$4" "$2") | awk \
        -v norm="$(awk '{ x = $1 < 0 ? -$1 : $1; if (x > most) most = x } END { printf "%.17g", most }' "$2")" '
        NF != 2 || $1 - $2 > 1e-12 * norm || $2 - $1 > 1e-12 * norm { bad = 1 }
        END { exit bad || !NR }'
}

refuses() {
    ! "$program" "$1" "${@:3}" >"$scratch/values" 2>"$scratch/message" && [[ ! -s $scratch/values ]] &&
        grep -q "$2" "$scratch/message"
}

# Writes a file from its kind and its lines, and prints its path.
matrix() {
    printf '%s\n' "%%MatrixMarket matrix $1" "${@:2}" >"$scratch/matrix.mtx"
    echo "$scratch/matrix.mtx"
}

count solves "$(matrix "array real general" "2 2" 2 1 1 2)" <(printf '1\n3\n')
count solves "$(matrix "coordinate complex hermitian" "2 2 1" "2 1 3 4")" <(printf -- '-5\n5\n')
count refuses "$(matrix "array real general" "2 2" 1 2 3 4)" "not symmetric: see row 2, column 1"
count refuses "$(matrix "array real general" "1 2" 1 2)" "not symmetric: it is 1 x 2"
count refuses "$(matrix "coordinate complex symmetric" "2 2 1" "2 1 3 4")" "not Hermitian"
count refuses "$(matrix "array real symmetric" "2 2" 1 nan 1)" "finite"
count refuses "$(matrix "array real general" "1 1" x)" "line 3"
count refuses "$scratch/absent.mtx" "absent.mtx"
count refuses "$(matrix "coordinate real general" "2 2 1" "1 2 5")" "not symmetric: see row 1, column 2" --lowest 1
count refuses "$(matrix "array real general" "1 1" 3)" "only 1 eigenvalues" --highest 2
count refuses "$(matrix "array real general" "1 1" 3)" "whole number" --lowest 1x
count refuses "$(matrix "array real general" "1 1" 3)" "whole number" --lowest

# As a dense matrix this would take 80 GB. Its diagonal is 1 / i.
awk 'BEGIN { n = 100000; print "%%MatrixMarket matrix coordinate real symmetric"; print n, n, n
             for (i = 1; i <= n; i++) printf "%d %d %.17g\n", i, i, 1 / i }' >"$scratch/large.mtx"
printf '0.5\n1\n' >"$scratch/large.eig"
count finds "$scratch/large.mtx" "$scratch/large.eig" --highest 2

if [[ -n ${BATCHLAS_TEST_DATA:-} ]]; then
    for reference in "$BATCHLAS_TEST_DATA"/*/*.eig; do
        count solves "${reference%.eig}.mtx" "$reference"
        count finds "${reference%.eig}.mtx" "$reference" --lowest 2
        count finds "${reference%.eig}.mtx" "$reference" --highest 3
    done
else
    echo "Skipped the public matrices: BATCHLAS_TEST_DATA is unset"
fi
echo "$passed passed, $failed failed"
((!failed))
