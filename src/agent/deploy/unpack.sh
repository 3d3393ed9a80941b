# Runs in the site's sandbox. Unpacks the archive on stdin, a zip or a tar, into the release.
set -eu
archive=$1 release=$2 php=$3 zip_names=$4
trap 'rm -rf "$archive" "$archive.top"' EXIT
cat >"$archive"
cd "$release"
if [ "$(head -c 4 "$archive" | tr -d '\0')" = $'PK\3\4' ]; then
  "$php" -n -d extension=zip -r "$zip_names" -- "$archive"
  # 1 is a warning, as for the backslashes that Windows writes.
  unzip -qo "$archive" || [ $? = 1 ]
  bare=
else
  tar -xf "$archive" --no-same-owner
  bare=$(tar -tf "$archive" | sed -n '1{/^\.\/\?$/p}')
fi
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
if [ -z "$(ls -A "$release")" ]; then
  echo 'It holds no files.' >&2
  exit 1
fi
