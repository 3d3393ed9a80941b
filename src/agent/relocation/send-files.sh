# Runs in the site's sandbox, with its folder read-only. The other end is receive-files.sh.
set -euf
since=$1

# rsync goes by size and time, and a file can change without either. Its ctime tells.
find . -path ./tmp/opcache -prune -o -type f -newerct "@$since" -print0 >/tmp/changed 2>/dev/null || true
wc -c </tmp/changed
cat /tmp/changed

# What the other rsync would have had ssh run.
read -r _host _rsync _server _sender words
# The other end judges those two, which tell of single files.
rsync --server --sender $words || case $? in 23 | 24) ;; *) exit 1 ;; esac
