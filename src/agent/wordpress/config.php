<?php
// Runs in the site's sandbox. Prints what a site folder's wp-config.php says, as JSON, or makes the
// changes that are given as JSON on stdin. Strings travel in base64, since they may not be UTF-8.

require __DIR__ . '/config-file.php';

[, $step, $folder, $liveFolder] = $argv;

function fail(string $reason): never
{
    fwrite(STDERR, $reason);
    exit(3);
}

function strings_in(array $tokens): array
{
    return array_filter($tokens, fn($token) => $token->is([T_CONSTANT_ENCAPSED_STRING, T_ENCAPSED_AND_WHITESPACE]));
}

function facts(ConfigFile $config): array
{
    // The last, for `getenv('PREFIX') ?: 'wp_'` and its like.
    $prefix = array_slice(strings_in($config->assignment('$table_prefix')), -1);
    $isOn = fn($value) => !in_array(strtolower(trim(implode('', $value), '\'"')), ['false', '0', '', 'null'], true);
    return [
        'databaseName' => $config->text('DB_NAME'),
        'tablePrefix' => $prefix ? trim(implode('', $prefix), '\'"') : 'wp_',
        'multisite' => (bool) array_filter($config->definitions('MULTISITE'), $isOn),
        'home' => $config->text('WP_HOME'),
        'cookieDomain' => $config->text('COOKIE_DOMAIN'),
        'strings' => array_values(array_map(fn($token) => base64_encode($token->text), strings_in($config->tokens))),
    ];
}

try {
    $config = ConfigFile::serving("$folder/public");
} catch (RuntimeException $unreadable) {
    fail($unreadable->getMessage());
}
if ($step === 'read') {
    exit(json_encode($config ? facts($config) : null, JSON_INVALID_UTF8_SUBSTITUTE));
}
if (!$config) {
    exit;
}
// Files that are only staged must not reach into those that serve.
if ($folder !== $liveFolder && !str_starts_with($config->path, realpath($folder) . '/')) {
    fail("wp-config.php is reached by a link that leaves the site's folder.");
}
['constants' => $constants, 'strings' => $strings] = json_decode(stream_get_contents(STDIN), true);
foreach (strings_in($config->tokens) as $token) {
    $written = base64_encode($token->text);
    $token->text = base64_decode($strings[$written] ?? $written);
}
foreach ($constants as $name => $value) {
    $config->define($name, $value);
}
$config->save() || fail('wp-config.php cannot be written.');
