#!/usr/bin/env bash
# Installs nimbit away from its checkout, and uses it there as a program and as a library.
# Usage: install.sh package BUILD_FOLDER, or install.sh clone: from git, in the conda environment and
# without CUDA, also as a Python wheel. So that tries the newest compiler and libraries too.
set -euo pipefail
source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cd "$source_folder"
# shellcheck source=scripts/setup.sh
source scripts/setup.sh
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
prefix=$folder/root/usr

# expect TEXT COMMAND...
expect() {
  local printed
  printed=$("${@:2}")
  [[ $printed == *"$1"* ]] && return
  printf '%s printed:\n%s\nand not %s\n' "${*:2}" "$printed" "$1" >&2
  exit 1
}

skip() {
  echo "skipped: $1"
  if [[ -n ${CI:-} ]]; then exit 1; fi
  exit 77
}

# Of the system's libraries, a wheel may load only those that every Linux has.
use_wheel() {
  expect 'count 713156' user/bin/nimbit sweep 1e7 --full --summary
  expect '%PDF' sh -c 'user/bin/nimbit table wythoff --size 9 --format pdf | head -n 1'
  expect "713156 2 []" user/bin/python -c '
import nimbit, re
nimbit.table("wythoff", 9, output="figure.svg")
maps = open("/proc/self/maps").read()
loaded = set(re.findall(r" (?!.*/nimbit\.libs/)/\S*/lib([a-zA-Z+]+)[^/]*$", maps, re.M))
print(len(nimbit.sweep(10**7, full=True)), nimbit.table("wythoff", 9, grundy=True)[3, 4],
      sorted(loaded & {"hwy", "primesieve", "gmp", "gmpxx", "flint", "isl", "fmt", "xxhash", "png", "cairo"}))'
  # shellcheck disable=SC2016 # the inner shell expands it
  expect 'no messages' bash -c 'echo "no $(user/bin/nimbit table 1,2 --size 9 --axes -o a.svg --quiet 2>&1)messages"'
  expect 'LESSER' cat user/lib/*/site-packages/nimbit/licences/gmp/*
  expect 'libflint' cat user/lib/*/site-packages/nimbit/licences/packages.txt
}

if [[ $1 == package ]]; then
  [[ $(built_with "$2") == apt ]] || skip "a Debian package is made of Debian's libraries"
  cpack --config "$2/CPackConfig.cmake" -B . >cpack.log || { cat cpack.log && exit 1; }
  dpkg-deb --extract nimbit_*.deb root
  expect 'Niels Lohmann' cat "$prefix/share/doc/nimbit/licences/nlohmann-json3-dev.txt"
  if [[ $("$prefix/bin/nimbit" doctor) != *'without CUDA'* ]]; then
    expect 'NVIDIA' cat "$prefix/share/doc/nimbit/licences/nvidia-cuda.txt"
    expect 'Duane Merrill' cat "$prefix/share/doc/nimbit/licences/cub.txt"
  fi
  depends=$(dpkg-deb --field nimbit_*.deb Depends)
  for library in $(objdump -p "$prefix/bin/nimbit" | awk '$1 == "NEEDED" { print $2 }'); do
    owner=$(dpkg-query --search "*/$library" | sed -n '/^lib32\|-dev:\|-i386:/!s/:.*//p' | head -n 1)
    expect "$owner " echo "${depends//,/ } "
  done
else
  git -C "$source_folder" rev-parse HEAD >/dev/null 2>&1 || skip "this is not a git checkout"
  find_conda >/dev/null || skip "this takes micromamba, mamba or conda"
  if ! printf 'glibc 2.35\n%s\n' "$(getconf GNU_LIBC_VERSION)" | sort -CV; then skip "the wheel needs glibc 2.35"; fi
  git clone --quiet "file://$source_folder" clone
  # Unoptimised and for one SIMD level, which builds in a third of the time.
  NIMBIT_ENVIRONMENT=$environment NIMBIT_CUDA=OFF clone/dev wheel --verbose \
    --config-settings={cmake.build-type=Debug,cmake.define.NIMBIT_WERROR="${CI:-OFF}"} \
    '--config-settings=cmake.define.CMAKE_CXX_FLAGS_DEBUG=-O0 -DHWY_COMPILE_ONLY_STATIC' >build.log 2>&1 ||
    { tail -n 40 build.log && exit 1; }
  expect 'without the cuda back end' cat build.log
  PATH=$environment/bin:$PATH
  export CXX=$environment/bin/g++
  python -m venv user
  user/bin/pip install --quiet clone/build/wheel/nimbit-*-cp312-abi3-*manylinux_2_*.whl
  use_wheel
  # The same target as ./dev build makes.
  build=clone/build/wheel-build
  cmake -S clone -B "$build" -U CMAKE_INSTALL_LIBDIR -DNIMBIT_PYTHON=OFF >build.log
  cmake --build "$build" --parallel "$(nproc)" --target installed >build.log || { tail -n 40 build.log && exit 1; }
  cmake --install "$build" --prefix "$prefix" >/dev/null
  rm -rf clone
  expect 'built without CUDA' "$prefix/bin/nimbit" doctor
fi

PATH=$prefix/bin:$PATH
expect 'count 713156' nimbit sweep 1e7 --full --summary
nimbit bfile A137605 --terms 10000 -o b137605.txt
expect 'all 10000 terms' nimbit check b137605.txt
expect 'p_positions 2' nimbit table '(1,0) (0,1)' --size 2 --summary
expect 'Usage' nimbit-slurm --help
expect '.SS noncrossing' cat "$prefix/share/man/man1/nimbit.1"

complete_line() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/nimbit"
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  _nimbit
  echo "<${COMPREPLY[*]}>"
}
expect '<sweep>' complete_line nimbit sw
expect '<--grundy>' complete_line nimbit table 1,2 --gr
expect '<cuda cpu>' complete_line nimbit sweep 9 --backend c
expect '<>' complete_line nimbit check b13

# The example and its output come from the manual.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`/!p}" "$prefix/share/doc/nimbit/docs/library.md"; }
mkdir example
block cmake >example/CMakeLists.txt
block cpp >example/example.cpp
cmake -S example -B example/build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" \
  '-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror' >/dev/null
cmake --build example/build
diff <(example/build/example) <(block text)
echo "install: passed"
