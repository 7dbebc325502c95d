#!/usr/bin/env bash
# The rules of the GPU back end's layout: no circle of includes, between files or between families; a family includes
# only the top header of another; and the primitives include no family.
set -euo pipefail
cd "$(dirname "$0")/../../src"

edges=$(grep -rE '^#include "' . | sed -E 's|^\./([^:]*):#include "([^"]*)".*|\1 \2|' | grep -v ' batchlas/')
tsort <<<"$edges" >/dev/null
between_families=$(awk '{ split($1, from, "/"); split($2, to, "/") }
    from[1] == "cuda" && to[1] == "cuda" && to[3] && from[2] != to[2] && to[2] !~ /^(runtime|tuning|vendor)$/ {
        print from[2], to[2], to[3] }' <<<"$edges")
cut -d' ' -f1,2 <<<"$between_families" | tsort >/dev/null
awk '$3 != $2 ".h" { print $1, "includes", $2 "/" $3; wrong = 1 } END { exit wrong }' <<<"$between_families"
awk '$1 ~ /^device/ && $2 ~ /^cuda/ { print $1, "includes", $2; wrong = 1 } END { exit wrong }' <<<"$edges"
