<?php
// Runs in the site's sandbox, and does one step of a deploy to its files. Each step can be repeated.
// What it prints goes to the deploy's log.
//
// state.json has `kept`, the ids of the whole releases, last used last, and `paths`, which says for
// each deploy path which `release` it links to, or which `files` a deploy has put there.

const NOTHING_TO_DO = 3;

set_error_handler(fn($level, $message) => fail($message));
$input = json_decode(stream_get_contents(STDIN), true, 8, JSON_THROW_ON_ERROR);
['folder' => $folder, 'releaseId' => $id, 'target' => $target] = $input;
$release = "$folder/releases/$id";
$saved = is_file("$folder/state.json") ? json_decode(file_get_contents("$folder/state.json"), true) : null;
$state = ($saved ?? []) + ['kept' => [], 'paths' => []];

function fail(string $reason): never
{
    fwrite(STDERR, "$reason\n");
    exit(1);
}

function run(string ...$command): void
{
    proc_close(proc_open($command, [], $pipes)) === 0 or exit(1);
    clearstatcache(true);
}

function exists(string $path): bool
{
    return is_link($path) || file_exists($path);
}

function save(): void
{
    global $folder, $state;
    $file = fopen("$folder/state.new", 'w');
    fwrite($file, json_encode($state));
    fsync($file);
    rename("$folder/state.new", "$folder/state.json");
}

/** Swaps two names in one step, so that no request finds neither. */
function exchange(string $one, string $other): void
{
    $libc = FFI::cdef('int renameat2(int, const char *, int, const char *, unsigned);');
    [$here, $exchange] = [-100, 2];
    $libc->renameat2($here, $one, $here, $other, $exchange) === 0 or fail("$other cannot be replaced.");
    clearstatcache(true);
}

/** Relative, URL-encoded since a name need not be UTF-8, and each folder after what it holds. */
function files_in(string $top): array
{
    $tree = new RecursiveDirectoryIterator($top, FilesystemIterator::SKIP_DOTS);
    $all = iterator_to_array(new RecursiveIteratorIterator($tree, RecursiveIteratorIterator::CHILD_FIRST));
    return array_map(fn($path) => rawurlencode(substr($path, strlen($top) + 1)), array_keys($all));
}

/** Removes what an earlier deploy put there. A folder that has gained other files stays. */
function remove_stale(string $path): void
{
    if (is_link($path) || is_file($path)) {
        unlink($path);
    } elseif (is_dir($path) && count(scandir($path)) === 2) {
        rmdir($path);
    }
}

function copy_in_place(): void
{
    global $folder, $release, $target, $state;
    if (is_link($target) && str_starts_with(readlink($target), "$folder/")) {
        // After atomic deploys it becomes a folder of its own again, since releases come and go.
        run('rm', '-rf', "$folder/next");
        run('cp', '-aT', readlink($target), "$folder/next");
        exchange("$folder/next", $target);
    }
    [$old, $new] = [$state['paths'][$target]['files'] ?? [], files_in($release)];
    foreach (array_diff($old, $new) as $name) {
        remove_stale("$target/" . rawurldecode($name));
    }
    foreach (array_map('rawurldecode', array_intersect($old, $new)) as $name) {
        $became_file = is_dir("$target/$name") && !is_link("$target/$name") && !is_dir("$release/$name");
        $became_file && remove_stale("$target/$name");
    }
    $state['paths'][$target] = ['files' => $new];
    save();
    run('mkdir', '-p', $target);
    run('rsync', '-rlEK', '--checksum', '--delay-updates', "$release/", "$target/");
}

/** A shared path starts from what is live, else from the release, else as an empty folder. */
function share(string $name): void
{
    global $folder, $release, $target;
    [$shared, $live, $own] = ["$folder/shared/$name", "$target/$name", "$release/$name"];
    if (is_link($own) && readlink($own) === $shared || !file_exists($live) && !file_exists($shared) && !is_dir(dirname($own))) {
        return;
    }
    run('mkdir', '-p', dirname($shared), dirname($own));
    if (!file_exists($shared) && file_exists($live) && is_link($live)) {
        run('ln', '-sfT', realpath($live), $shared);
    } elseif (!file_exists($shared) && file_exists($live)) {
        run('ln', '-sfT', $shared, $shared);
        exchange($shared, $live);
        echo "$name is now shared between releases.\n";
    } elseif (!file_exists($shared) && exists($own)) {
        rename($own, $shared);
    } elseif (!exists($shared) && !str_contains(basename($name), '.')) {
        mkdir($shared);
    }
    run('rm', '-rf', $own);
    symlink($shared, $own);
}

/** Before the first switch the live folder moves behind a link, so that later requests stay within it. */
function set_aside(): void
{
    global $folder, $target, $id;
    if (is_link($target) || !is_dir($target) || count(scandir($target)) === 2) {
        exit(NOTHING_TO_DO);
    }
    $aside = "$folder/replaced-" . gmdate('Ymd-His') . "-$id";
    symlink($aside, $aside);
    exchange($aside, $target);
    echo "What was there before is kept in $aside.\n";
}

function switch_over(): void
{
    global $folder, $release, $target, $state, $id;
    is_file($target) && fail("$target is a file.");
    run('mkdir', '-p', dirname($target));
    run('ln', '-sfT', $release, "$folder/link");
    is_link($target) || remove_stale($target);
    rename("$folder/link", $target);
    $state['paths'][$target] = ['release' => $id];
}

function prune(): void
{
    global $folder, $state;
    // Read from the links themselves, in case a deploy was stopped before it saved.
    $links = array_filter([$GLOBALS['target'], ...array_keys($state['paths'])], 'is_link');
    $needed = [...array_map('readlink', $links), ...array_map(fn($id) => "$folder/releases/$id", $state['kept'])];
    foreach (array_diff(glob("$folder/releases/*"), $needed) as $old) {
        run('chmod', '-R', 'u+rwX', $old);
        run('rm', '-rf', $old);
    }
}

switch ($input['step']) {
    case 'prepare':
        $is_live = is_link($target) && readlink($target) === $release;
        if (is_dir($release) && ($is_live || in_array($id, $state['kept']))) {
            exit(NOTHING_TO_DO);
        }
        run('rm', '-rf', $release);
        run('mkdir', '-p', $release);
        break;
    case 'place':
        $input['atomic'] ? array_map('share', $input['shared']) : copy_in_place();
        break;
    case 'set aside':
        set_aside();
        break;
    case 'publish':
        $input['atomic'] && switch_over();
        $state['kept'] = array_slice([...array_diff($state['kept'], [$id]), $id], -$input['keep']);
        save();
        break;
    case 'prune':
        prune();
}
