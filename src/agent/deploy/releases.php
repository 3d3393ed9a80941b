<?php
// Runs in the site's sandbox, and does one step of a deploy to its files. Each step can be repeated.
// What it prints goes to the deploy's log.
//
// state.json has `kept`, the ids of the whole releases, last used last, and `paths`, which says what is
// live in each deploy path: the `release`, the `files` that it brought and the time `at` which it did,
// the `shared` names, and the plain folder that atomic releases have `replaced`. Until an atomic
// release goes live, its facts wait in `placed`.

require __DIR__ . '/files.php';
require __DIR__ . '/shared.php';

const NOTHING_TO_DO = 3;

set_error_handler(fn($level, $message) => fail($message));
$input = json_decode(stream_get_contents(STDIN), true, 8, JSON_THROW_ON_ERROR);
['folder' => $folder, 'releaseId' => $id, 'target' => $target] = $input;
$release = "$folder/releases/$id";
$saved = is_file("$folder/state.json") ? json_decode(file_get_contents("$folder/state.json"), true) : null;
$state = ($saved ?? []) + ['kept' => [], 'paths' => []];
$live = $state['paths'][$target] ?? [];

function save(): void
{
    global $folder, $state;
    $file = fopen("$folder/state.new", 'w');
    fwrite($file, json_encode($state));
    fsync($file);
    rename("$folder/state.new", "$folder/state.json");
}

/** Removes what an earlier deploy put there. What is shared stays, and so does a folder that has gained other files. */
function remove_stale(string $top, array $old, array $new): void
{
    global $folder;
    foreach (array_diff($old, $new) as $entry) {
        $path = "$top/" . rawurldecode(rtrim($entry, '/'));
        if (is_within($path, "$folder/shared")) {
            continue;
        }
        if (is_link($path) || is_file($path)) {
            unlink($path);
        } elseif (is_dir($path) && !names_in($path)) {
            rmdir($path);
        }
    }
}

function facts(): array
{
    global $release, $id;
    return ['release' => $id, 'files' => files_in($release), 'at' => time()];
}

function copy_release(string $into): void
{
    global $release;
    run('mkdir', '-p', $into);
    copy_tree($release, $into, '-rlE', '--checksum', '--delay-updates');
}

/** After atomic deploys the deploy path becomes a folder of its own again, since releases come and go. */
function leave_atomic(array $new): void
{
    global $folder, $target, $live, $id;
    [$next, $replaced] = ["$folder/next", $live['replaced'] ?? null];
    run('rm', '-rf', $next);
    run('cp', '-aT', readlink($target), $next);
    remove_stale($next, $live['files'] ?? [], $new);
    // Only a rollback wants the files of that time again.
    if ($replaced && $id <= $replaced['release'] && is_dir($replaced['path'])) {
        copy_tree($replaced['path'], $next, '-a', '--ignore-existing');
        remove_stale($next, $replaced['files'], $new);
    }
    copy_release($next);
    exchange($next, $target);
}

function copy_in_place(): void
{
    global $folder, $target, $state, $live;
    $facts = facts() + ['shared' => $live['shared'] ?? []];
    $was_atomic = is_link($target) && str_starts_with(readlink($target), "$folder/");
    $was_atomic ? leave_atomic($facts['files']) : remove_stale($target, $live['files'] ?? [], $facts['files']);
    // Saved first, so that the next deploy knows the files of a copy that stops halfway.
    $state['paths'][$target] = $facts;
    save();
    $was_atomic || copy_release($target);
    $state['paths'][$target]['at'] = time();
}

function warn_of_lfs(): void
{
    global $release;
    $is_pointer = fn($path) => !is_link($path) && is_file($path) && filesize($path) < 200 && is_readable($path)
        && str_starts_with(file_get_contents($path), 'version https://git-lfs.github.com/spec/');
    foreach (names_below($release) as $name) {
        if ($is_pointer("$release/$name")) {
            echo "Warning: Git LFS is not fetched, so files such as $name hold only a pointer.\n";
            return;
        }
    }
}

function place(): void
{
    global $input, $state;
    warn_of_lfs();
    if ($input['atomic']) {
        $state['placed'] = ['shared' => share_all()] + facts();
    } else {
        copy_in_place();
    }
    save();
}

/** Before the first switch the live folder moves behind a link, so that later requests stay within it. */
function set_aside(): void
{
    global $folder, $target, $id, $state, $live;
    if (!is_folder($target) || !names_in($target)) {
        exit(NOTHING_TO_DO);
    }
    $aside = "$folder/replaced-" . gmdate('Ymd-His') . "-$id";
    $state['paths'][$target]['replaced'] = ['path' => $aside] + $live + ['release' => 0, 'files' => []];
    save();
    symlink($aside, $aside);
    exchange($aside, $target);
    echo "What was there before is kept in $aside.\n";
}

function switch_over(): void
{
    global $folder, $release, $target, $state, $live;
    is_file($target) && fail("$target is a file.");
    run('mkdir', '-p', dirname($target));
    run('ln', '-sfT', $release, "$folder/link");
    is_folder($target) && rmdir($target);
    rename("$folder/link", $target);
    $state['paths'][$target] = $state['placed'] + $live;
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
        place();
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
