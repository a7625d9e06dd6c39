# shellcheck shell=bash
# Installs what ./dev needs and this machine lacks.

# shellcheck disable=SC2034 # ./dev reads these
{
  build_packages=(g++ cmake ninja-build pkg-config libhwy-dev libprimesieve-dev libgmp-dev
    libfmt-dev libpng-dev zlib1g-dev libxxhash-dev libisl-dev libflint-dev libcli11-dev nlohmann-json3-dev
    libcairo2-dev)
  test_packages=(libgtest-dev libgmock-dev libboost-context-dev git pari-gp python3-numpy poppler-utils)
  python_packages=(python3-dev python3-venv)
  package_packages=(dpkg-dev file)
  lint_packages=(clang-format 'clang-tidy-22|clang-tidy' shellcheck git)
  slurm_packages=(slurmctld slurmd slurm-client munge)
  fuzz_packages=(clang libclang-rt-dev)
  bench_packages=(git pari-gp primesieve-bin time)
}

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# stage NAME COMMAND...: runs the command, and says how long it took.
stage() {
  local start=$SECONDS
  "${@:2}"
  say "stage $1 took $((SECONDS - start)) s"
}

is_installed() { [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }
is_offered() { [[ $(apt-cache show "$1" 2>/dev/null) == Package:* ]]; }

# A package may be given as BEST|OTHER, where OTHER is for systems that do not offer BEST.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu; going on as if these were installed: $*"
    return
  fi
  local package missing=() chosen=() as_root=()
  for package in "$@"; do
    if is_installed "${package%|*}"; then continue; fi
    # CI asks whatever the lists at hand say, since a fresh machine has none.
    if is_installed "${package#*|}" && [[ -z ${CI:-} ]] && ! is_offered "${package%|*}"; then continue; fi
    missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "that takes root, and there is no sudo; install them, then run this again"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying with the lists at hand"
  for package in "${missing[@]}"; do
    if [[ $package == *'|'* ]] && is_offered "${package%|*}"; then package=${package%|*}; fi
    chosen+=("${package#*|}")
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${chosen[@]}" >&2
}

# Puts nvcc on the PATH if there is one, and offers one to a machine that has a driver.
find_nvcc() {
  local own=$PWD/.cache/cuda version reply=n
  command -v nvcc >/dev/null || PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:$own/bin
  if command -v nvcc >/dev/null || ! command -v nvidia-smi >/dev/null; then return; fi
  version=$(nvidia-smi | sed -n 's/.*CUDA Version: *\([0-9.]*\).*/\1/p') || return 0
  local installer=(micromamba create -y -p "$own" -c conda-forge "cuda-version<=$version"
    cuda-nvcc cuda-cudart-dev cuda-cudart-static cuda-cccl cuda-nvrtc-dev)
  say "there is a driver for CUDA $version but no nvcc; this installs one: ${installer[*]@Q}"
  if [[ -t 0 ]] && command -v micromamba >/dev/null; then read -rp "dev: run it now? [y/N] " reply; fi
  if [[ $reply == [yY]* ]]; then "${installer[@]}" >&2; fi
}

# Puts cuobjdump and nvdisasm on the PATH. Small toolkits lack them.
find_disassembler() {
  local own=$PWD/.cache/disassembler
  PATH=$PATH:$own/bin
  if command -v cuobjdump >/dev/null && command -v nvdisasm >/dev/null; then return; fi
  command -v micromamba >/dev/null || die "this needs the CUDA toolkit's cuobjdump and nvdisasm"
  say "installing cuobjdump and nvdisasm in $own"
  micromamba create -q -y -p "$own" -c conda-forge cuda-cuobjdump cuda-nvdisasm >&2
}

# Sets $python_tools to the programs of a virtual environment with python/requirements.txt.
find_python_tools() {
  local own=$PWD/.cache/python python=/usr/bin/python3
  python_tools=$own/bin
  cmp -s python/requirements.txt "$own/requirements.txt" && return
  say "installing with pip in $own: $(sed '/^#/d; s/~.*//' python/requirements.txt | xargs)"
  [[ -x $python ]] || python=python3
  "$python" -m venv "$own"
  "$python_tools/pip" install --quiet --requirement python/requirements.txt >&2
  cp python/requirements.txt "$own"
}
