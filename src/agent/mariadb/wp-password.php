<?php
// Runs in the site's sandbox. Writes new passwords, given as JSON on stdin, into the wp-config.php
// of each folder that is named, if that file logs in as one of their users.

require __DIR__ . '/config-file.php';

$passwords = array_column(json_decode(stream_get_contents(STDIN), true), 'password', 'name');

foreach (array_slice($argv, 1) as $folder) {
    $path = realpath("$folder/wp-config.php");
    $config = $path ? new ConfigFile($path) : null;
    $password = $passwords[$config?->text('DB_USER') ?? ''] ?? null;
    if ($password !== null && $config->text('DB_PASSWORD') !== null) {
        $config->define('DB_PASSWORD', $password);
        $config->save();
    }
}
