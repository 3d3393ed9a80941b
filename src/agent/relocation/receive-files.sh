# Runs in the site's sandbox. Stdin and stdout lead to send-files.sh on the other machine.
set -eu
is_last=$1

# With a wrong time, rsync compares these by their content.
read -r size
head -c "$size" | xargs -0r touch -c -h -d @1 -- 2>/dev/null || true

# In place of ssh. rsync waits for it, so it must end when the other side does.
cat >/tmp/connect <<'END'
#!/bin/sh
printf '%s\n' "$*" >&4
exec 5<&0
cat <&5 >&4 2>/dev/null &
exec cat <&3
END
chmod +x /tmp/connect
exec 3<&0 4>&1 </dev/null >&2

# Compiled scripts belong to one machine's PHP.
code=0
rsync --recursive --links --perms --times --specials --hard-links --sparse --compress \
  --modify-window=-1 --delete --force --exclude=/tmp/opcache/ \
  --blocking-io --rsh=/tmp/connect other:./ ./ || code=$?

# While the site serves, files vanish and change under the reader. The last pass gets them.
case "$is_last $code" in
  *' 0' | 'false 23' | 'false 24') exec sync -f . ;;
  *) exit "$code" ;;
esac
