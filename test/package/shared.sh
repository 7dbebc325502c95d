#!/usr/bin/env bash
# Usage: shared.sh [CMAKE_OPTION...]
# Builds and installs a shared library, which must export the public functions alone, and runs a program against it.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake -S "$here/../.." -B "$scratch/build" -DBUILD_SHARED_LIBS=ON -DBATCHLAS_EXAMPLES=OFF "$@"
cmake --build "$scratch/build"
cmake --install "$scratch/build" --prefix "$scratch/prefix" >/dev/null
nm --dynamic --defined-only --format=just-symbols "$scratch"/prefix/lib*/libbatchlas.so | sort |
    diff - "$here/public_symbols.txt"

cmake -S "$here/installed" -B "$scratch/user" -DLANGUAGE=C -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build "$scratch/user"
[[ $(ldd "$scratch/user/consumer") == *libbatchlas.so* ]]
"$scratch/user/consumer" | diff - <(echo "0.381966 1.38197 2.61803 3.61803")
