# Runs in the site's sandbox. Unpacks the archive on stdin, a zip or a tar, into the release.
# It is measured first, by what it really holds and not by what it claims.
set -eu
archive=$1 release=$2 php=$3 zip_names=$4 most_bytes=$5 most_files=$6
TOO_LARGE=14 TOO_MANY=15
trap 'rm -rf "$archive" "$archive.top" "$archive.said"' EXIT

refuse() {
  echo "$1" >&2
  exit 1
}

unpack_zip() {
  unzip -Zh "$archive" &>/dev/null || [ $? = 1 ] || refuse 'The zip is cut off or damaged: its list of files cannot be read.'
  [ "$(unzip -Z1 "$archive" 2>/dev/null | wc -l)" -le "$most_files" ] || exit $TOO_MANY
  [ "$(unzip -p -P '' "$archive" 2>/dev/null | head -c $((most_bytes + 1)) | wc -c)" -le "$most_bytes" ] || exit $TOO_LARGE
  "$php" -n -d extension=zip -r "$zip_names" -- "$archive"
  # 1 is a warning, as for the backslashes that Windows writes.
  unzip -qo -P '' "$archive" </dev/null &>"$archive.said" || [ $? = 1 ] ||
    refuse "$(grep -av -m1 -e '^warning' -e '^\[' -e '^$' "$archive.said" || echo 'Its files cannot be read.')"
  # This too is only a warning, and leaves the file empty.
  ! grep -aq ':  unknown compression method$' "$archive.said" || refuse 'The zip is damaged: one of its files cannot be read.'
}

unpack_tar() {
  # tar itself takes an archive that stops between two files for whole.
  LC_ALL=C tar -tvRf "$archive" --numeric-owner | awk -v bytes="$most_bytes" -v files="$most_files" "
    /^block [0-9]+: \*\* End of File/ { print \"It is cut off, or is no archive.\" > \"/dev/stderr\"; exit 1 }
    (size += \$5) > bytes + 0 { exit $TOO_LARGE }
    NR > files + 1 { exit $TOO_MANY }"
  tar -xf "$archive" --no-same-owner
  bare=$(tar -tf "$archive" 2>/dev/null | sed -n '/^\.\/\?$/p;q')
}

cat >"$archive"
cd "$release"
bare=
if [ "$(head -c 4 "$archive" | tr -d '\0')" = $'PK\3\4' ]; then unpack_zip; else unpack_tar; fi
chmod -R u+rwX,go+rX,go-w .
rm -rf __MACOSX

shopt -s dotglob nullglob
top=(*)
# People pack a folder, and mean what is in it. An archive of "./" has no such wrapper.
if [ -z "$bare" ] && [ ${#top[@]} = 1 ] && [ "$top" != .git ] && [ -d "$top" ] && [ ! -L "$top" ]; then
  mv -T -- "$top" "$archive.top"
  cd /
  mv -T "$archive.top" "$release"
fi
find "$release" -name .git -prune -exec rm -rf {} +
[ -n "$(ls -A "$release")" ] || refuse 'It holds no files.'
