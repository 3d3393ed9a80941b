# Runs in the site's sandbox. Swaps staged paths into the site's folder, or back out of it.
# What was live waits in `old`, and `absent` has a mark for each path that had nothing. These two
# alone say what is left to undo, so undoing can be cut short and repeated.
set -eu
direction=$1 root=$2 stage=$3
shift 3

exists() { [ -e "$1" ] || [ -L "$1" ]; }

# Moving a folder changes its "..", which takes the right to write in it.
move() {
  if [ -d "$1" ] && [ ! -L "$1" ]; then chmod u+w -- "$1"; fi
  mv -T -- "$1" "$2"
}

swap_in() {
  mkdir -p -- "$stage/old" "$stage/absent" "$(dirname -- "$live")"
  if exists "$live"; then move "$live" "$old"; else : >"$absent"; fi
  move "$staged" "$live"
}

swap_out() {
  exists "$old" || exists "$absent" || return 0
  if exists "$live"; then
    # The site's own programs may have made the path anew between the two moves.
    if exists "$staged"; then move "$live" "$(mktemp -u -p "$stage")"; else move "$live" "$staged"; fi
  fi
  if exists "$old"; then move "$old" "$live"; else rm -- "$absent"; fi
}

index=0
for path in "$@"; do
  index=$((index + 1))
  live=$root/$path staged=$stage/new/$path old=$stage/old/$index absent=$stage/absent/$index
  # The next deploy would link a shared path anew, so what the link leads to is replaced.
  if [[ $path = site/* && $(readlink -- "$live") = "$root"/deploy/shared/* ]]; then live=$(readlink -- "$live"); fi
  "swap_$direction"
done
sync -f "$root"
