# Runs in the site's sandbox. Writes the site's files as the last part of a tar, below files/.
set -euo pipefail
root=$1 php=$2 list=$3

# 1 means that a file changed or went while it was read, as a live site's do.
pack() {
  tar -c -b1 -C "$root" --transform 's,^,files/,S' --ignore-failed-read --no-recursion --null --no-unquote "$@" -T - || [ $? = 1 ]
}

# Without the two blocks that end an archive.
"$php" -n "$list" "$root" files | pack --dereference --hard-dereference | head -c -1024
"$php" -n "$list" "$root" links | pack
