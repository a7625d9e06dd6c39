#!/usr/bin/env bash
# Runs the examples of the README and the manual, each page in a folder of its own. Each has to print what
# the page shows, or what a comment after it says. Usage: manual.sh BUILD_FOLDER
# shellcheck disable=SC2016 # the backticks are Markdown's
set -euo pipefail
source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
PATH=$folder:$(realpath "$1"):$source_folder/scripts:$PATH
printf '#!/bin/sh\necho 1\n' >"$folder/sbatch"
chmod +x "$folder/sbatch"
commands=0

# The commands whose output a page does not show: those of its sh blocks, and of a few cells of its tables.
plain_commands() {
  sed -En '/^```sh$/,/^```$/{/^(nimbit|for )/p}' "$1"
  { grep -oE '\| `nimbit [^`]*(\.png|--size [0-9]+|--grundy|2,5,7)`' "$1" || true; } | tr -d '`' | cut -c 3-
}

for page in "$source_folder"/{README,docs/{commands,games,long-runs,notation,sequences}}.md; do
  cd "$(mktemp -d -p "$folder")"
  while read -r line; do
    echo "$line"
    bash -ec "$line" >printed </dev/null
    if [[ $line == *' # '* ]]; then grep -qx -- "${line##* # }" printed; fi
    ((++commands))
  done < <(plain_commands "$page")

  sed -n '/^```console$/,/^```$/{/^```/!p}' "$page" >shown
  while IFS= read -r line; do
    echo "$line"
    bash -c "${line#\$ }" </dev/null 2>/dev/null
    ((++commands))
  done < <(grep '^\$ ' shown) >printed
  diff shown printed
done
((commands > 60))
echo "manual: $commands commands passed"
