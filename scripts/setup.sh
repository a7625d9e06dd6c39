# shellcheck shell=bash
# Installs what ./dev needs and this machine lacks. The tools come either from the system, through
# apt, or from the conda environment of environment.yml, which needs no root.

# The packages of each purpose. BEST|OTHER takes OTHER on systems that do not offer BEST.
declare -A apt_packages=(
  [build]='g++ cmake ninja-build pkg-config libhwy-dev libprimesieve-dev libgmp-dev libfmt-dev libpng-dev
    zlib1g-dev libxxhash-dev libisl-dev libflint-dev libcli11-dev nlohmann-json3-dev libcairo2-dev'
  [test]='libgtest-dev libgmock-dev libboost-context-dev git pari-gp poppler-utils python3-dev python3-venv
    dpkg-dev file'
  [bench]='pari-gp primesieve-bin time'
  [package]='dpkg-dev file python3'
  [lint]='clang-format clang-tidy-22|clang-tidy shellcheck git'
  [slurm]='slurmctld slurmd slurm-client munge'
  [fuzz]='clang libclang-rt-dev'
)
declare -A oldest_apt_versions=([g++]=4:12 [libhwy-dev]=1.0.3)

# What each purpose adds to environment.yml. The purposes that are missing here need apt.
declare -A conda_packages=(
  [build]=''
  [test]='gtest gmock libboost-devel git pari poppler cuda-cuobjdump cuda-nvdisasm'
  [bench]='pari time'
  [bundle]='gtest gmock libboost-devel'
)
environment=${NIMBIT_ENVIRONMENT:-$PWD/.cache/conda}
toolchain=${NIMBIT_TOOLCHAIN:-}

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
offered_version() { LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'; }

can_be_root() {
  [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null ||
    { command -v sudo >/dev/null && [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]]; }
}

as_root() { if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi; }

update_apt_lists() {
  [[ -z ${lists_updated:-} ]] || return 0
  lists_updated=1
  as_root apt-get update -qq >&2 || say "apt-get update failed; trying with the lists at hand"
}

# missing_apt_packages PURPOSE...
missing_apt_packages() {
  local purpose package
  for purpose in "$@"; do
    for package in ${apt_packages[$purpose]}; do
      if is_installed "${package%|*}"; then continue; fi
      # CI asks whatever the lists at hand say, since a fresh machine has none.
      if is_installed "${package#*|}" && [[ -z ${CI:-} && -z $(offered_version "${package%|*}") ]]; then continue; fi
      echo "$package"
    done
  done | sort -u | xargs
}

# Sets $apt_problem to the reason why apt cannot serve these purposes, or to nothing.
find_apt_problem() {
  local missing package version
  apt_problem='this system has no apt'
  command -v dpkg-query >/dev/null || return 0
  missing=$(missing_apt_packages "$@")
  for package in "${!oldest_apt_versions[@]}"; do
    if is_installed "$package"; then
      version=$(dpkg-query -W -f='${Version}' "$package")
    else
      if [[ -z $(offered_version "$package") ]] && can_be_root; then update_apt_lists; fi
      version=$(offered_version "$package")
    fi
    apt_problem="this system's $package is older than ${oldest_apt_versions[$package]#*:}"
    if [[ -n $version ]] && dpkg --compare-versions "$version" lt "${oldest_apt_versions[$package]}"; then return; fi
    apt_problem="this system does not offer $package"
    if [[ -z $version ]] && can_be_root; then return; fi
  done
  apt_problem="it takes root to run: apt-get install ${missing//|clang-tidy/}"
  if [[ -z $missing ]] || can_be_root; then apt_problem=; fi
}

# Prints why the system's nvcc cannot serve this machine, if that is so. It looks where CMake does.
nvcc_problem() {
  local nvcc toolkit driver
  [[ ${NIMBIT_CUDA:-} != OFF ]] || return 0
  nvcc=$(PATH=$PATH:${CUDA_HOME:-}/bin:${CUDA_PATH:-}/bin:/usr/local/cuda/bin command -v "${CUDACXX:-nvcc}") || nvcc=false
  toolkit=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\).*/\1/p') || true
  driver=$(nvidia-smi 2>/dev/null | sed -En 's/.*CUDA (UMD )?Version *: *([0-9]+).*/\2/p') || true
  if [[ -z $toolkit ]]; then
    if [[ -n $driver ]]; then echo "there is a driver for CUDA $driver, but no nvcc"; fi
  elif ((toolkit < 12)); then
    echo "nvcc is of CUDA $toolkit, and nimbit needs 12"
  elif [[ -n $driver ]] && ((driver < toolkit)); then
    echo "nvcc is of CUDA $toolkit, and the driver serves only $driver"
  fi
}

find_conda() {
  local program
  for program in micromamba "${MAMBA_EXE:-}" mamba "${CONDA_EXE:-}" conda; do
    command -v -- "$program" && return
  done
}

# built_with FOLDER: the toolchain of a build folder.
built_with() { if grep -qsF "=$environment/bin/g++" "$1/CMakeCache.txt"; then echo conda; else echo apt; fi; }

# choose_toolchain PURPOSE...: sets $toolchain to apt or conda, unless it is set.
choose_toolchain() {
  local problem
  [[ -z $toolchain ]] || return 0
  toolchain=conda
  # A build is long, so a folder stays with the environment once it has been built there.
  if [[ $(built_with build) == conda ]]; then return; fi
  find_apt_problem "$@"
  problem=${apt_problem:-$(nvcc_problem)}
  if [[ -z $problem ]]; then
    toolchain=apt
  elif find_conda >/dev/null; then
    say "using the conda environment, since $problem"
  elif [[ -z $apt_problem ]]; then
    toolchain=apt
    say "$problem; for the GPU, install micromamba or Miniforge, and run this again"
  else
    die "$problem. Install micromamba or Miniforge, which need no root, and run this again"
  fi
}

install_with_apt() {
  local missing package chosen=()
  find_apt_problem "$@"
  [[ -z $apt_problem ]] || die "this needs Debian's packages, and $apt_problem"
  missing=$(missing_apt_packages "$@")
  [[ -n $missing ]] || return 0
  say "installing with apt-get: $missing"
  update_apt_lists
  for package in $missing; do
    if [[ -n $(offered_version "${package%|*}") ]]; then package=${package%|*}; fi
    chosen+=("${package#*|}")
  done
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${chosen[@]}" >&2
}

run_conda() {
  local conda
  conda=$(find_conda) || die "this needs the conda environment; install micromamba or Miniforge, and run it again"
  "$conda" "$@" --yes --quiet >&2
}

# Also puts the environment's tools in the place of the system's.
install_with_conda() {
  local purpose packages
  for purpose in "$@"; do
    [[ -v conda_packages[$purpose] ]] || die "$purpose needs Debian's packages, and this build uses the conda environment"
  done
  if ! cmp -s environment.yml "$environment/environment.yml"; then
    say "installing environment.yml in $environment, which takes 2 GB"
    if [[ -d $environment/conda-meta ]]; then rm -rf "$environment"; fi
    run_conda env create --prefix "$environment" --file environment.yml
    # Later installations must not move these versions.
    sed -En 's/^  - ([a-z0-9_-]+)=([0-9.]+)$/\1 \2.*/p' environment.yml >"$environment/conda-meta/pinned"
    cp environment.yml "$environment"
  fi
  for purpose in "$@"; do
    read -ra packages <<<"${conda_packages[$purpose]}"
    if ((${#packages[@]} == 0)) || grep -qsx "${packages[*]}" "$environment/added"; then continue; fi
    say "installing in $environment: ${packages[*]}"
    run_conda install --prefix "$environment" --freeze-installed --override-channels --channel conda-forge \
      "${packages[@]}"
    echo "${packages[*]}" >>"$environment/added"
  done
  export PATH=$environment/bin:$PATH CMAKE_PREFIX_PATH=$environment
  export CXX=$environment/bin/g++ CUDACXX=$environment/bin/nvcc
  unset CPATH LIBRARY_PATH CUDAHOSTCXX PKG_CONFIG_PATH
}

# need PURPOSE...: installs the packages of each.
need() {
  choose_toolchain "$@"
  [[ $toolchain =~ ^(apt|conda)$ ]] || die "NIMBIT_TOOLCHAIN is '$toolchain', and has to be apt or conda"
  "install_with_$toolchain" "$@"
}

# Puts cuobjdump and nvdisasm on the PATH. Small toolkits lack them.
find_disassembler() {
  local own=$PWD/.cache/disassembler
  PATH=$PATH:$own/bin
  if command -v cuobjdump >/dev/null && command -v nvdisasm >/dev/null; then return; fi
  say "installing cuobjdump and nvdisasm in $own"
  run_conda create --prefix "$own" --override-channels --channel conda-forge cuda-cuobjdump cuda-nvdisasm
}

# Puts a Python with python/requirements.txt first on the PATH.
find_python_tools() {
  local own=$PWD/.cache/python
  if [[ $toolchain == conda ]]; then own=$environment; fi
  if ! cmp -s python/requirements.txt "$own/requirements.txt"; then
    say "installing with pip in $own: $(sed '/^#/d; s/~.*//' python/requirements.txt | xargs)"
    if [[ $toolchain == apt ]]; then /usr/bin/python3 -m venv "$own"; fi
    PIP_ROOT_USER_ACTION=ignore "$own/bin/python" -m pip install --quiet --requirement python/requirements.txt >&2
    cp python/requirements.txt "$own"
  fi
  PATH=$own/bin:$PATH
}
