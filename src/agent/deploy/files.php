<?php
// What releases.php and shared.php do to files.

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

function is_folder(string $path): bool
{
    return is_dir($path) && !is_link($path);
}

function names_in(string $folder): array
{
    return array_diff(scandir($folder), ['.', '..']);
}

/** By where the links lead. */
function is_within(string $path, string $top): bool
{
    return file_exists($path) && file_exists($top) && str_starts_with(realpath($path) . '/', realpath($top) . '/');
}

/** Swaps two names in one step, so that no request finds neither. */
function exchange(string $one, string $other): void
{
    $libc = FFI::cdef('int renameat2(int, const char *, int, const char *, unsigned);');
    [$here, $exchange] = [-100, 2];
    $libc->renameat2($here, $one, $here, $other, $exchange) === 0 or fail("$other cannot be replaced.");
    clearstatcache(true);
}

/** Relative, and each folder after what it holds. One at a time, since a release may have a million. */
function names_below(string $top): Generator
{
    $tree = new RecursiveDirectoryIterator($top, FilesystemIterator::SKIP_DOTS | FilesystemIterator::CURRENT_AS_PATHNAME);
    foreach (new RecursiveIteratorIterator($tree, RecursiveIteratorIterator::CHILD_FIRST) as $path) {
        yield substr($path, strlen($top) + 1);
    }
}

/**
 * The same as a list, URL-encoded since a name need not be UTF-8.
 * A folder ends in a slash, so that it differs from a file or link of the same name.
 */
function files_in(string $top): array
{
    $entries = [];
    foreach (names_below($top) as $name) {
        $entries[] = rawurlencode($name) . (is_folder("$top/$name") ? '/' : '');
    }
    return $entries;
}

/** The folders of `$from` that are links in `$into`, each with a slash before it. */
function linked_folders(string $from, string $into, string $below = ''): array
{
    $found = [];
    foreach (names_in($from . $below) as $name) {
        $path = "$below/$name";
        if (is_folder($from . $path) && is_dir($into . $path)) {
            array_push($found, ...(is_link($into . $path) ? [$path] : linked_folders($from, $into, $path)));
        }
    }
    return $found;
}

/** Follows the links to folders that it finds in `$into`. rsync's own -K refuses those that lead out of it. */
function copy_tree(string $from, string $into, string ...$options): void
{
    $linked = linked_folders($from, $into);
    foreach ($linked as $path) {
        copy_tree($from . $path, $into . $path, ...$options);
    }
    // A backslash escapes only in a pattern that has a wildcard.
    $exclude = fn($path) => '--exclude=' . (strpbrk($path, '*?[') ? addcslashes($path, '*?[\\') : $path);
    run('rsync', ...$options, ...array_map($exclude, $linked), ...["$from/", realpath($into) . '/']);
}
