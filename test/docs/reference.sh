#!/usr/bin/env bash
# Every public function must have its line in docs/reference.md, and every link there must lead to a heading.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/../../docs"

grep -oP '^\| \[`\Kbatchlas_\w+(?=`\]\(.+\) \| .+ \|$)' reference.md | sort | diff - ../test/package/public_symbols.txt
grep -oP '\]\(\K[a-z-]+\.md[^)]*' reference.md | sort -u | while IFS='#' read -r page anchor; do
    anchors=$(sed -nE 's/^#+ //p' "$page" | tr 'A-Z ' 'a-z-' | tr -d ',')
    [[ -z $anchor ]] || grep -qx "$anchor" <<<"$anchors" || { echo "$page has no heading for #$anchor" && exit 1; }
done
