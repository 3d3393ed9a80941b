<?php
// Runs in the site's sandbox. Says what an unpacked release holds.

require __DIR__ . '/component-headers.php';

[, $type, $folder, $file] = $argv;

$hasLinks = false;
$walk = new RecursiveDirectoryIterator($folder, FilesystemIterator::SKIP_DOTS);
foreach (new RecursiveIteratorIterator($walk, RecursiveIteratorIterator::SELF_FIRST) as $entry) {
    $hasLinks = $hasLinks || !in_array($entry->getType(), ['file', 'dir'], true);
}
answer([
    'headers' => headers_of($type, "$folder/$file"),
    'names' => array_values(array_diff(scandir($folder), ['.', '..'])),
    'hasLinks' => $hasLinks,
]);
