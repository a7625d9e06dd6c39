#!/usr/bin/env bash
# Runs the README's nimbit commands, and every console example of the manual. Each has to print what
# the page shows, or what a comment after it says. Usage: manual.sh BUILD_FOLDER
set -euo pipefail
source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
PATH=$(realpath "$1"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
commands=0

# shellcheck disable=SC2016 # the backticks are Markdown's
readme_commands() {
  sed -n '/^```sh$/,/^```$/{/^nimbit /p}' "$source_folder/README.md"
  grep -o '`nimbit [^`]*\.png`' "$source_folder/README.md" | tr -d '`'
}

while read -r line; do
  echo "$line"
  bash -c "$line" >printed </dev/null
  if [[ $line == *' # '* ]]; then grep -qx -- "${line##* # }" printed; fi
  ((++commands))
done < <(readme_commands)

# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^```console$/,/^```$/{/^```/!p}' "$source_folder"/docs/*.md >shown
while IFS= read -r line; do
  echo "$line"
  bash -c "${line#\$ }" </dev/null 2>/dev/null
  ((++commands))
done < <(grep '^\$ ' shown) >printed
diff shown printed
((commands > 20))
echo "manual: $commands commands passed"
