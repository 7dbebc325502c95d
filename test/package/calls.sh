#!/usr/bin/env bash
# Every public routine that takes a queue must be in the tables of test/support/calls.h.
set -euo pipefail
cd "$(dirname "$0")/../.."

mapfile -t routines < <(cat include/batchlas/*.h | tr -d '\n' |
    grep -oP 'batchlas_(?!queue_|product_function)\w+(?=\(\s*batchlas_queue \*queue)')
failed=0
for routine in "${routines[@]}"; do
    if ! grep -qw "$routine" test/support/*_calls.c; then
        echo "$routine is in none of test/support/*_calls.c, so the fault, graph and thread tests miss it"
        failed=1
    fi
done
echo "${#routines[@]} routines"
((${#routines[@]} && !failed))
