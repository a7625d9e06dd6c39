#!/usr/bin/env bash
# Makes a folder that tests and measures nimbit on an offline GPU machine.
# Usage: gpu-bundle.sh ENVIRONMENT BUILD_FOLDER BUNDLE_FOLDER, with that conda environment on the PATH
set -euo pipefail
environment=$1 build=$2 bundle=$3
rm -rf "$bundle"
mkdir -p "$bundle/bin" "$bundle/lib"
for program in nimbit test_device; do
  strip -o "$bundle/bin/$program" "$build/$program"
done
# Every library but the C library's own parts, which have to be the machine's.
ldd "$bundle"/bin/* | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' | sort -u |
  xargs -d '\n' cp -L -t "$bundle/lib"
strip --strip-unneeded "$bundle"/lib/*
# shellcheck disable=SC2016 # the loader expands it
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$bundle"/{bin,lib}/*
python scripts/licences.py "$bundle/licences" "$environment" "$environment" "$bundle"/lib/*
cp bench/measure.sh "$bundle/"
cp bench/on_device.sh "$bundle/run.sh"
mebibytes=$(du -sm "$bundle" | cut -f 1)
if ((mebibytes >= 56)); then
  echo "$bundle takes $mebibytes MiB, and has to stay under 56" >&2
  exit 1
fi
echo "$bundle ($mebibytes MiB): copy it to the GPU machine, and run its run.sh"
