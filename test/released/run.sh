#!/usr/bin/env bash
# Usage: run.sh BUILD_FOLDER WITH_CUDA
# Installs the library, and builds and runs each release's examples against it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null

for release in "$here"/[0-9]*; do
    build=$scratch/$(basename "$release")
    cmake -S "$here/project" -B "$build" -DCMAKE_PREFIX_PATH="$scratch/prefix" -DEXAMPLES="$release" \
        -DBATCHLAS_WITH_CUDA="$2" -DCMAKE_BUILD_TYPE=Release
    cmake --build "$build"
    cd "$build/examples"
    [[ $(./quickstart) == "0.381966 1.38197 2.61803 3.61803" ]]
    "$here/../package/eigenvalues.sh" "$PWD/eigenvalues" --without-options # which 0.1.0 lacks
    ./block_jacobi
    # These are built only where their compiler or library is installed.
    if [[ -x solve ]]; then [[ $(./solve) == "1.000 2.000 3.000" ]]; fi
    if [[ -x kinetics ]]; then "$here/../package/kinetics.sh" "$PWD/kinetics"; fi
    if [[ -x ensemble ]]; then "$here/../package/ensemble.sh" "$PWD/ensemble" mpiexec; fi
    if [[ -x user_kernel ]]; then ./user_kernel || [[ $? == 77 && ${BATCHLAS_REQUIRE_GPU:-} != 1 ]]; fi
done
