#!/usr/bin/env bash
# Makes a wheel that carries the system libraries that it links, with their licences.
# Usage: wheel.sh TOOLS PLAIN_WHEEL FOLDER, where TOOLS has the programs of python/requirements.txt
set -euo pipefail
PATH=$1:$PATH
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
glibc=$(getconf GNU_LIBC_VERSION | tr -c '0-9\n' _ | tr -s _)
auditwheel repair --plat "manylinux${glibc}_$(uname -m)" --wheel-dir "$scratch" "$2" 2>"$scratch/log" ||
  { cat "$scratch/log" >&2 && exit 1; }
wheel unpack --dest "$scratch/open" "$scratch"/*.whl >/dev/null
root=$(echo "$scratch"/open/*)
licences=$root/nimbit/licences
mkdir "$licences"

# auditwheel adds a hash to each library's name. Those that are only headers have no file at all.
{
  for library in "$root"/nimbit.libs/*; do
    dpkg-query --search "*/$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')" | sed 's/[:,].*//;q'
  done
  printf '%s\n' libcli11-dev nlohmann-json3-dev
} | while read -r package; do cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"; done
cp -L /usr/share/common-licenses/{GPL-[23],LGPL-{2.1,3},Apache-2.0,MPL-1.1} "$licences"
find "$1"/../lib -path '*/nanobind-*' -name LICENSE -exec cp {} "$licences/nanobind.txt" ';'
mkdir -p "$3"
wheel pack --dest-dir "$3" "$root"
