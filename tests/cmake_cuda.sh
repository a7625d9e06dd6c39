#!/usr/bin/env bash
# Checks how cmake/cuda.cmake finds nvcc and chooses architectures. Usage: cmake_cuda.sh NVCC
set -euo pipefail
nvcc=$1
script=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../cmake/cuda.cmake")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
unset CUDAARCHS CUDACXX CUDA_HOME CUDA_PATH CMAKE_PREFIX_PATH
mkdir -p bin home/bin
PATH=$folder/bin:$PATH
# The script ends where it would enable CUDA, which is slow, and prints what it has chosen.
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(trial NONE)
set(CMAKE_CXX_COMPILER "$(command -v "${CXX:-g++}")")
macro(enable_language)
  message(FATAL_ERROR "chose [\${CMAKE_CUDA_ARCHITECTURES}] with \${CMAKE_CUDA_COMPILER}")
endmacro()
include("$script")
END

# program PATH COMMAND
program() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

# expect PATTERN [OPTION...]: on a machine whose only nvcc is in CUDA_HOME, if that is set.
expect() {
  local printed
  rm -rf build
  printed=$(cmake -S . -B build -G Ninja -DNIMBIT_CUDA=AUTO "${@:2}" \
    "-DCMAKE_IGNORE_PATH=${PATH//:/;};/usr/local/cuda/bin" "-DCMAKE_MAKE_PROGRAM=$(command -v ninja)" 2>&1 |
    tr -s ' \n' ' ') || true
  [[ $printed =~ $1 ]] && return
  printf 'cmake %s printed:\n%s\nand not %s\n' "${*:2}" "$printed" "$1" >&2
  exit 1
}

expect 'building without the cuda back end.*Configuring done'
expect 'NIMBIT_CUDA is ON, but there is no nvcc.*errors occurred' -DNIMBIT_CUDA=ON

export CUDA_HOME=$folder/home
program home/bin/nvcc "exec '$nvcc' \"\$@\""
program bin/nvidia-smi 'exit 9'
expect "chose \\[75-virtual\\] with $CUDA_HOME/bin/nvcc"
program bin/nvidia-smi 'printf "8.6\n6.1\n8.6\n9.0\n99.0\n"'
expect 'chose \[86;90;75-virtual\]'
CUDAARCHS=80 expect 'chose \[80\]'

program home/bin/nvcc 'echo "error: unsupported GNU version"; exit 1'
expect 'cannot compile with .*unsupported GNU version.*NIMBIT_CUDA=OFF.*errors occurred'
program home/bin/nvcc 'echo "Cuda compilation tools, release 11.8, V11.8.89"'
expect 'CUDA 11.8, and nimbit needs 12.*errors occurred'
expect 'Configuring done' -DNIMBIT_CUDA=OFF
echo "cmake_cuda: passed"
