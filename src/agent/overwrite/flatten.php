<?php
// Runs in the site's sandbox, on staged files that were another site's. Links into that site's
// releases, shared paths and home become what they led to, and links into its site folder follow the move.

[, $staged, $oldRoot, $oldAlias] = $argv;

/** A release links to a shared path, which may link on. More than this is a loop. */
const DEEPEST = 3;

set_error_handler(function ($level, $message) {
    fwrite(STDERR, "$message\n");
    exit(1);
});

function below(string $path, string $folder): ?string
{
    return str_starts_with("$path/", "$folder/") ? substr($path, strlen($folder)) : null;
}

function settle(string $path, int $depth): void
{
    if (is_link($path)) {
        settle_link($path, $depth);
    } elseif (is_dir($path)) {
        foreach (array_diff(scandir($path), ['.', '..']) as $name) {
            settle("$path/$name", $depth);
        }
    }
}

function settle_link(string $path, int $depth): void
{
    global $staged, $oldRoot, $oldAlias;
    $target = readlink($path);
    $inSite = below($target, "$oldRoot/site") ?? below($target, "$oldRoot/home/site") ?? below($target, $oldAlias);
    $outside = $inSite === null ? below($target, $oldRoot) : null;
    if ($inSite !== null) {
        unlink($path);
        // Relative, so that a wp-config.php behind it is found while staged, and loses the source's login.
        $up = str_repeat('../', max(0, substr_count(below($path, "$staged/site"), '/') - 1));
        symlink("$up.$inSite", $path);
    } elseif ($outside && $depth < DEEPEST && (is_link($staged . $outside) || file_exists($staged . $outside))) {
        unlink($path);
        // Hard links take no room, and what they are made from is thrown away.
        proc_close(proc_open(['cp', '-alT', '--', $staged . $outside, $path], [], $pipes)) === 0 or exit(1);
        clearstatcache(true);
        settle($path, $depth + 1);
    }
}

settle("$staged/site", 0);
