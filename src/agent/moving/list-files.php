<?php
// Runs in the site's sandbox. Lists, for tar, either the links that an export keeps or all else.
// A link into the site's releases or shared paths is not kept: what it leads to takes its place.

[, $root, $wanted] = $argv;

function list_below(string $name, string $base, array $above): void
{
    global $root, $wanted;
    $path = "$root/$name";
    $real = realpath($path);
    if (is_link($path)) {
        $staysValid = readlink($path)[0] !== '/' && str_starts_with("$real/", "$base/");
        if (!$real || $staysValid || !str_starts_with($real, "$root/") || in_array($real, $above, true)) {
            echo $wanted === 'links' ? "$name\0" : '';
            return;
        }
        $base = $real;
    }
    if (!is_file($path) && !is_dir($path)) {
        return;
    }
    if (!is_readable($path) || (is_dir($path) && !is_executable($path))) {
        fwrite(STDERR, "~/$name cannot be read. Change its permissions, or delete it.");
        exit(3);
    }
    echo $wanted === 'files' ? "$name\0" : '';
    $folder = is_dir($path) ? opendir($path) : null;
    while ($folder && ($entry = readdir($folder)) !== false) {
        if ($entry !== '.' && $entry !== '..') {
            list_below("$name/$entry", $base, [...$above, $real]);
        }
    }
}

list_below('site', "$root/site", []);
