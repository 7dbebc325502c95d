#!/usr/bin/env bash
# Usage: configure.sh BUILD_FOLDER NVCC LAPACKE_HEADER LAPACKE_LIBRARY
# Configures the project on machines that are made up: old cards, an old toolkit, and LAPACKE in a prefix.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
nvcc=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{bin,prefix/include,prefix/lib}
export PATH=$scratch/bin:$PATH
unset CUDAARCHS

# Makes a program that prints its second argument.
pretend() { printf '#!/bin/sh\necho "%s"\n' "$2" >"$scratch/bin/$1" && chmod +x "$scratch/bin/$1"; }

# Configures with the other arguments, and expects the first in what CMake says.
expect() {
    rm -rf "$scratch/build"
    said=$(cmake -S "$root" -B "$scratch/build" -DBATCHLAS_EXAMPLES=OFF "-DCMAKE_CUDA_COMPILER=$nvcc" "${@:2}" 2>&1)
    [[ $(tr -s ' \n' ' ' <<<"$said") == *"$1"* ]] || { echo "wanted \"$1\" in: $said" && exit 1; }
}

pretend nvidia-smi $'7.5\n8.6'
expect "architectures 86-real "
pretend nvidia-smi 7.0
expect "is sm_80 or newer, so only the host"
expect "architectures 80 " "-DCMAKE_CUDA_ARCHITECTURES=70;80"
pretend old-nvcc "Cuda compilation tools, release 11.8, V11.8.89"
expect "nvcc is 11.8, but 12.1 or newer is needed" "-DCMAKE_CUDA_COMPILER=$scratch/bin/old-nvcc"

cp "$3" "$scratch/prefix/include"
ln -s "$4" "$scratch/prefix/lib"
expect "" -DBATCHLAS_CUDA=OFF "-DCMAKE_PREFIX_PATH=$scratch/prefix"
grep -q "$scratch/prefix/include" "$scratch/build/compile_commands.json"

# A package that says it was built with another major version of CUDA is refused.
cmake --install "$1" --prefix "$scratch/other" >/dev/null
sed -i -E 's/(EQUAL|with CUDA) [0-9]+/\1 11/' "$scratch"/other/lib*/cmake/batchlas/batchlas-config.cmake
said=$(cmake -S "$root/test/package/installed" -B "$scratch/user" -DLANGUAGE=C "-DCMAKE_PREFIX_PATH=$scratch/other" 2>&1) &&
    exit 1
[[ $said == *"built with CUDA 11"* ]]
