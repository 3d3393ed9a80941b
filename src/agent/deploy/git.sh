# Runs in the site's sandbox. The deploy key comes on stdin and lives only in this run's own /tmp.
# Results go to stdout, one to a line after its name; all else goes to stderr.
set -eu
url=$1 branch=$2 ref=${3-} clone=${4-} release=${5-} afresh=${6-}
exec 3>&1 1>&2
(umask 077 && cat >/tmp/key)
printf '%s' "$PANEL_HOST_KEYS" >/tmp/known_hosts
trap 'sed "s/^/host /" /tmp/known_hosts >&3' EXIT

if [ -z "$clone" ]; then
  # The pattern also matches the end of a longer name, so the answer is compared whole.
  git ls-remote -- "$url" "refs/heads/$branch" >/tmp/found
  cut -f2 /tmp/found | grep -qxF "refs/heads/$branch" && exit
  echo "fatal: couldn't find remote ref refs/heads/$branch"
  exit 1
fi

[ -z "$afresh" ] || rm -rf "$clone"
git init --quiet "$clone"
cd "$clone"
# One deploy runs at a time, so a lock was left by one that was stopped.
find .git -name '*.lock' -delete
git config remote.origin.url "$url"

commit=
if [ -z "$ref" ] || [[ $ref =~ ^[0-9a-fA-F]{7,}$ ]]; then
  # A short hash cannot be asked for, so a commit is first looked for in the branch.
  git fetch --quiet --no-tags --no-recurse-submodules origin "+refs/heads/$branch:refs/deployed" || [ -n "$ref" ]
  commit=$(git rev-parse --quiet --verify "${ref:-refs/deployed}^{commit}" || true)
fi
if [ -z "$commit" ]; then
  git fetch --quiet --no-tags --no-recurse-submodules origin "$ref"
  commit=$(git rev-parse --verify 'FETCH_HEAD^{commit}')
fi

git checkout --quiet --force --detach "$commit"
git clean -ffdxq
git submodule --quiet sync --recursive
git submodule --quiet update --init --recursive --force
rsync -rlp --exclude=.git ./ "$release/"
git log -1 --format='commit %H%nmessage %s' >&3
