<?php
// Finds the web root and the dumps in an unpacked archive. No link is followed.

/** What hosts call a web root. The first few are called so by nothing else. */
const HOST_ROOTS = ['public_html', 'httpdocs', 'htdocs'];
const LIKELY_ROOTS = ['public', 'web', 'www', 'html', 'wordpress'];
const NEVER_ROOTS = ['wp-content', 'wp-admin', 'wp-includes', 'vendor', 'node_modules', 'mail'];
const DEEPEST_ROOT = 8;
const DUMP_NAME = '/\.sql(\.gz)?$/i';

function refuse(string $reason): never
{
    fwrite(STDERR, $reason);
    exit(3);
}

function is_folder(string $path): bool
{
    return is_dir($path) && !is_link($path);
}

function entries_of(string $folder): Generator
{
    $handle = opendir($folder);
    while (($name = readdir($handle)) !== false) {
        if ($name !== '.' && $name !== '..') {
            yield "$folder/$name";
        }
    }
}

function folders_in(string $folder): array
{
    $folders = [];
    foreach (entries_of($folder) as $path) {
        if (is_folder($path) && basename($path)[0] !== '.' && !in_array(basename($path), NEVER_ROOTS, true)) {
            $folders[] = $path;
        }
    }
    sort($folders);
    return $folders;
}

/** The folders that pass the test, on the first level where any does. */
function shallowest(array $level, callable $test): array
{
    for ($depth = 0; $level && $depth <= DEEPEST_ROOT; $depth++) {
        if ($found = array_values(array_filter($level, $test))) {
            return $found;
        }
        $level = array_merge(...array_map('folders_in', $level));
    }
    return [];
}

/** Narrows the paths by each test in turn, unless none would be left. */
function narrowed(array $paths, callable ...$tests): array
{
    foreach ($tests as $test) {
        $paths = count($paths) > 1 ? (array_values(array_filter($paths, $test)) ?: $paths) : $paths;
    }
    return $paths;
}

function names_of(array $paths, string $top): string
{
    return implode(', ', array_map(fn($path) => substr($path, strlen($top) + 1, 100), array_slice($paths, 0, 5)));
}

function is_wordpress(string $folder): bool
{
    return is_file("$folder/wp-settings.php") && is_file("$folder/wp-includes/version.php");
}

/** Laravel's index.php beside `artisan` only leads to the one in `public`. */
function has_index(string $folder): bool
{
    return (is_file("$folder/index.php") || is_file("$folder/index.html")) && !is_file("$folder/artisan");
}

/** WordPress's own folder: the web root, or the only one in it that holds a WordPress. */
function wordpress_in(string $webRoot): ?string
{
    $found = is_wordpress($webRoot) ? [$webRoot] : array_filter(folders_in($webRoot), 'is_wordpress');
    return count($found) === 1 ? reset($found) : null;
}

function web_root_in(string $top): string
{
    $isHostRoot = fn($folder) => in_array(basename($folder), HOST_ROOTS, true);
    $isLikely = fn($folder) => in_array(basename($folder), LIKELY_ROOTS, true);
    $found = shallowest([$top], fn($folder) => has_index($folder) || $isHostRoot($folder));
    $found = narrowed($found, $isHostRoot, 'wordpress_in', $isLikely);
    if (count($found) === 1 && !has_index($found[0])) {
        $found = narrowed(shallowest($found, 'has_index'), 'wordpress_in', $isLikely);
    } elseif ($found && $found[0] !== $top && !$isHostRoot($found[0]) && !wordpress_in($found[0])) {
        // A stray index.html, as of a host's statistics, must not win over a WordPress further down.
        $found = shallowest([$top], 'is_wordpress') ?: $found;
    }
    if (count($found) > 1) {
        refuse('The upload holds several sites: ' . names_of($found, $top) . '. Pack the one to import by itself.');
    }
    $isContent = fn($folder) => is_dir("$folder/themes") && is_dir("$folder/plugins") && is_dir("$folder/uploads") && filesize("$folder/index.php") < 100;
    if ($found ? is_file("$found[0]/index.php") && $isContent($found[0]) : is_dir("$top/wp-content")) {
        refuse("The upload holds WordPress's wp-content alone. Pack the whole folder, with wp-admin and wp-includes.");
    }
    return $found[0] ?? refuse('The upload holds no site: it has no index.php and no index.html.');
}

function sql_files_in(string $folder): array
{
    $files = [];
    foreach (entries_of($folder) as $path) {
        if (preg_match(DUMP_NAME, $path) && is_file($path) && !is_link($path) && !str_starts_with(basename($path), '._')) {
            $files[] = $path;
        }
    }
    sort($files);
    return $files;
}

function dump_name(string $path): string
{
    return preg_replace(DUMP_NAME, '', basename($path));
}

/** Plain or gzip, and UTF-16 well enough to find a keyword. */
function head_of(string $dump): string
{
    return str_replace("\0", '', (string) @gzread(gzopen($dump, 'r'), 1 << 20));
}

/** Those in the web root, above it, and in the folders beside these. Within a plain site, SQL is more likely its code. */
function dumps_near(string $webRoot, string $top, bool $isWordpress): array
{
    $folders = [$webRoot, ...($isWordpress ? [...folders_in($webRoot), ...array_filter(["$webRoot/wp-content"], 'is_folder')] : [])];
    for ($folder = $webRoot; $folder !== $top; $folder = dirname($folder)) {
        $beside = array_filter(folders_in(dirname($folder)), fn($other) => !has_index($other));
        array_push($folders, dirname($folder), ...$beside);
    }
    return array_merge(...array_map('sql_files_in', array_values(array_unique($folders))));
}
