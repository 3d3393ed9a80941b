<?php
// The shared paths of atomic releases. Each deploy path has its own, in a folder below `shared`.

/** A site does not run without these, and repositories seldom hold them. */
const SETTINGS_FILES = ['wp-config.php', '.env'];

function shared_path(string $name): string
{
    global $folder, $input;
    return "$folder/shared/" . strtr(rawurlencode($input['localpath']), ['.' => '%2E']) . "/$name";
}

/** Where it is in the folder that the first atomic deploy replaced, if it was left behind there. */
function left_behind(string $name): ?string
{
    global $live;
    $path = isset($live['replaced']) ? "{$live['replaced']['path']}/$name" : null;
    return $path && is_within($path, $live['replaced']['path']) ? $path : null;
}

function settings_to_share(): array
{
    global $input, $release, $target;
    $in_web_root = array_map(fn($name) => "public/$name", $input['localpath'] === '.' ? SETTINGS_FILES : []);
    $is_lacking = fn($own) => is_dir(dirname($own)) && (!exists($own) || is_within($own, shared_path('')));
    return array_filter(
        [...SETTINGS_FILES, ...$in_web_root],
        fn($name) => $is_lacking("$release/$name") && (is_file("$target/$name") || left_behind($name)),
    );
}

/** Of two versions of a file, the one that loses is kept. */
function displace(string $path, string $name): void
{
    global $folder, $id;
    $kept = "$folder/displaced-$id/$name";
    run('mkdir', '-p', dirname($kept));
    run('cp', '-alT', '--backup=numbered', $path, $kept);
    echo "Another version of $name is kept in $kept.\n";
}

/** Whether a deploy put it there, and nobody has changed it since. */
function is_as_deployed(string $path, string $name): bool
{
    global $live;
    static $deployed;
    $deployed ??= array_flip($live['files'] ?? []);
    return isset($deployed[rawurlencode($name)]) && lstat($path)['mtime'] <= ($live['at'] ?? 0);
}

function is_same(string $path, string $shared): bool
{
    if (is_link($path) && (readlink($path) === $shared || file_exists($path) && realpath($path) === realpath($shared))) {
        return true;
    }
    return exists($shared) && lstat($path)['ino'] === lstat($shared)['ino'];
}

/** Adds what is live to what was shared before. Hard links take no room, and follow later writes. */
function merge(string $path, string $name): void
{
    $shared = shared_path($name);
    if (is_same($path, $shared)) {
        return;
    }
    if (is_folder($path) && is_dir($shared)) {
        array_map(fn($each) => merge("$path/$each", "$name/$each"), names_in($path));
    } elseif (is_file($path) && !exists($shared)) {
        link($path, $shared);
    } elseif (!exists($shared) || !is_as_deployed($path, $name)) {
        exists($shared) && displace($shared, $name);
        run('rm', '-rf', $shared);
        run('cp', '-alT', $path, $shared);
    }
}

/** The live site goes on to use the shared path, so that nothing that it writes from now on is lost. */
function take_live(string $name): void
{
    global $folder, $target;
    [$shared, $path, $swap] = [shared_path($name), realpath("$target/$name"), "$folder/swap"];
    if (!is_within($path, $target)) {
        // The site's own link to somewhere else.
        exists($shared) && displace($shared, $name);
        run('rm', '-rf', $shared);
        symlink($path, $shared);
    } elseif (!file_exists($shared)) {
        run('ln', '-sfT', $shared, $shared);
        exchange($shared, $path);
    } else {
        merge($path, $name);
        run('rm', '-rf', $swap);
        symlink($shared, $swap);
        exchange($swap, $path);
        // What was written during the merge.
        merge($swap, $name);
        run('rm', '-rf', $swap);
    }
    echo "$name is now shared between releases.\n";
}

/** From what is live, else from what was, else from the release, else as an empty folder. */
function fill(string $name): void
{
    global $release, $target;
    $shared = shared_path($name);
    if (file_exists("$target/$name")) {
        realpath("$target/$name") === realpath($shared) || take_live($name);
    } elseif (exists($shared)) {
        return;
    } elseif ($former = left_behind($name)) {
        run('cp', '-aT', realpath($former), "$shared.part");
        rename("$shared.part", $shared);
        echo "$name is now shared between releases, taken from $former.\n";
    } elseif (exists("$release/$name")) {
        rename("$release/$name", $shared);
    } elseif (!str_contains(basename($name), '.')) {
        mkdir($shared);
    }
}

function share(string $name): void
{
    global $release, $target;
    [$shared, $own] = [shared_path($name), "$release/$name"];
    if (!file_exists("$target/$name") && !file_exists($shared) && !left_behind($name) && !is_dir(dirname($own))) {
        return;
    }
    run('mkdir', '-p', dirname($shared), dirname($own));
    // Below a link, as in an older release after a wider path was shared, the files are not the release's.
    if (!is_within(dirname($own), $release)) {
        return;
    }
    fill($name);
    if (!is_link($own) || readlink($own) !== $shared) {
        run('rm', '-rf', $own);
        symlink($shared, $own);
    }
    if (!file_exists($shared)) {
        echo "$name is shared, but does not exist yet. Create $shared.\n";
    }
}

/** Gives the names that the release shares. */
function share_all(): array
{
    global $input, $live, $release;
    $names = array_values(array_unique([...$input['shared'], ...settings_to_share()]));
    array_map('share', $names);
    foreach ($live['shared'] ?? [] as $name) {
        $shared = shared_path($name);
        if (file_exists($shared) && realpath("$release/$name") !== realpath($shared)) {
            echo "$name is no longer shared. Its files stay in $shared.\n";
        }
    }
    return $names;
}
