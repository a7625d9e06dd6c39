#!/usr/bin/env bash
# Checks which toolchain ./dev chooses, on systems that are made up of shell functions.
# shellcheck disable=SC2317,SC2329 # scripts/setup.sh calls the functions
set -euo pipefail
setup=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh")
command -v dpkg >/dev/null || { echo "skipped: comparing Debian's versions takes dpkg" && exit 77; }
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# Prints the choice on a Debian 12 with root, no card and no conda, but for the given assignments.
choice_with() (
  highway=1.0.3-3 user=0 installed='' conda='' cuda='' banner=''
  declare "$@" NIMBIT_TOOLCHAIN='' NIMBIT_CUDA='' CUDACXX=made_up_nvcc
  # shellcheck source=scripts/setup.sh
  source "$setup"
  version_of() { if [[ $1 == libhwy-dev ]]; then echo "$highway"; else echo 4:12.2; fi; }
  dpkg-query() { [[ -n $installed ]] && if [[ $2 == *Status* ]]; then echo installed; else version_of "$3"; fi; }
  apt-cache() { echo "  Candidate: $(version_of "$2")"; }
  id() { echo "$user"; }
  sudo() { false; }
  find_conda() { [[ -n $conda ]]; }
  nvidia-smi() { echo "$banner"; }
  made_up_nvcc() { [[ -z $cuda ]] || echo "Cuda compilation tools, release $cuda, V$cuda.1"; }
  choose_toolchain build
  echo "chose $toolchain"
)

# expect PATTERN ASSIGNMENT...
expect() {
  local printed
  printed=$(choice_with "${@:2}" 2>&1) || true
  [[ $printed =~ $1 ]] && return
  printf 'with %s it printed:\n%s\nand not %s\n' "${*:2}" "$printed" "$1" >&2
  exit 1
}

expect '^chose apt$' conda=1
expect 'libhwy-dev is older than 1.0.3.chose conda$' highway=0.16.0-2 conda=1
expect 'older than 1.0.3. Install micromamba or Miniforge.*again$' highway=0.16.0-2
expect 'takes root.*chose conda$' user=1000 conda=1
expect 'apt-get install .*libflint-dev.* Install micromamba.*again$' user=1000
expect '^chose apt$' user=1000 installed=1 conda=1
for banner in 'Driver Version: 570.86  CUDA Version: 12.8 |' 'KMD Version: 610.43  CUDA UMD Version: 12.8 |'; do
  expect 'driver for CUDA 12, but no nvcc.chose conda$' conda=1 "banner=$banner"
  expect 'no nvcc; for the GPU, install micromamba.*chose apt$' "banner=$banner"
  expect 'serves only 12.chose conda$' conda=1 cuda=13.0 "banner=$banner"
  expect '^chose apt$' conda=1 cuda=12.9 "banner=$banner"
done
expect 'needs 12.chose conda$' conda=1 cuda=11.5
echo "setup: passed"
