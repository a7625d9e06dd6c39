# Reads cuobjdump's listing: each kernel's resources, its instructions, and its stretches, which are
# its inner loops and its runs of code without a branch.

function hex(text, value, i) {
  for (i = 1; i <= length(text); ++i) value = 16 * value + index("0123456789abcdef", substr(text, i, 1)) - 1
  return value
}

function add_stretch(first, last, is_loop, n) {
  n = ++stretches[name]
  first_of[name, n] = first
  last_of[name, n] = last
  looped[name, n] = is_loop
}

/Function / {
  match($0, /[a-z_]+(<[^(]*>)?\(/)
  name = substr($0, RSTART, RLENGTH - 1)
  last_back = last_branch = -1
}

name == "" { next }

$1 ~ /^REG:/ { registers[name] = substr($1, 5) }

$1 ~ /^\/\*[0-9a-f]+\*\/$/ {
  here = hex(substr($1, 3, length($1) - 4)) / 16
  code[name, here] = $2 ~ /^@/ ? $3 : $2
  if (code[name, here] !~ /^(BRA|EXIT)/) next
  add_stretch(last_branch + 1, here, 0)
  last_branch = here
  if (!match($0, /0x[0-9a-f]+/) || RSTART > index($0, ";")) next
  target = hex(substr($0, RSTART + 2, RLENGTH - 2)) / 16
  if (target >= here) next
  # A branch backwards closes a loop, which is an inner one if no other closed inside it.
  if (target > last_back) add_stretch(target, here, 1)
  last_back = here
}
