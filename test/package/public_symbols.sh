#!/usr/bin/env bash
# Usage: public_symbols.sh ARCHIVE, to check; or public_symbols.sh --add, to put new functions on the list
# No function in public_symbols.txt may leave the archive or the headers, and each new one must join the list.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
include=$here/../../include list=$here/public_symbols.txt
failed=0

# gcc lists each prototype that it meets, and marks those without a body with "NC".
declared=$(printf '#include "%s"\n' "$include"/batchlas/*.h |
    gcc -fsyntax-only -aux-info /dev/stdout -I"$include" -x c - |
    sed -En 's/.*:NC \*\/ extern [^(]*\b(batchlas_\w+) \(.*/\1/p' | sort -u)
if [[ $1 == --add ]]; then
    exec sort -u -o "$list" "$list" - <<<"$declared"
fi
defined=$(nm --extern-only --defined-only --portability "$1" | cut -d ' ' -f 1 | sort -u)

complain() {
    if [[ -n $2 ]]; then
        printf '%s\n%s\n' "$1" "$2"
        failed=1
    fi
}

complain "Gone from the archive, which breaks users' programs; put them back:" \
    "$(comm -23 <(sort "$list") <(echo "$defined"))"
complain "Gone from the headers, which breaks users' programs; put them back:" \
    "$(comm -23 <(sort "$list") <(echo "$declared"))"
complain "New in the headers; run $0 --add:" "$(comm -13 <(sort "$list") <(echo "$declared"))"
echo "$(wc -l <"$list") public symbols"
exit $failed
