<?php
// Runs one of the agent's readers on each text of a JSON list from stdin, and prints what it made of them.

[, $reader, $folder] = $argv;
$agent = __DIR__ . '/../../../src/agent';
set_error_handler(fn($level, $message) => error_reporting() & $level ? throw new Exception($message) : true);

function saved(string $name, string $text): string
{
    $path = "{$GLOBALS['folder']}/$name";
    is_dir(dirname($path)) || mkdir(dirname($path), recursive: true);
    file_put_contents($path, $text);
    return $path;
}

function is_php(string $text): bool
{
    try {
        return (bool) @PhpToken::tokenize($text, TOKEN_PARSE);
    } catch (CompileError) {
        return false;
    }
}

require "$agent/components/headers.php";
require "$agent/wordpress/config-file.php";
require "$agent/moving/find-site.php";
require "$agent/moving/tidy.php";
require "$agent/malware/engines.php";
// With no WordPress in the folder, it only says so.
ob_start();
$argv = ['', $folder, 'config'];
require "$agent/wordpress/optimize.php";
ob_end_clean();

define('ABSPATH', '/usr/share/wordpress/');
define('WPINC', 'wp-includes');
define('KB_IN_BYTES', 1024);
require ABSPATH . WPINC . '/functions.php';

$readers = [
    'header' => function (string $text) {
        $file = saved('plugin.php', $text);
        $names = ['name' => 'Plugin Name', 'version' => 'Version', 'requiresPhp' => 'Requires PHP'];
        $names += ['requiresWordpress' => 'Requires at least', 'updateUri' => 'Update URI'];
        return ['ours' => headers_of('plugin', $file), 'wordpress' => get_file_data($file, $names)];
    },
    'version' => fn(string $text) => headers_of('core', saved('version.php', $text))['version'],
    'config' => function (array $case) {
        [$text, $value] = $case;
        $path = saved('wp-config.php', $text);
        $config = @new ConfigFile($path);
        $config->assignment('$table_prefix');
        $config->save();
        $untouched = file_get_contents($path);
        $config->define('DB_PASSWORD', $value);
        $config->define('WP_HOME', $value);
        $config->save();
        $again = @new ConfigFile($path);
        $values = [$again->text('DB_PASSWORD'), $again->text('WP_HOME')];
        return ['wasPhp' => is_php($text), 'isPhp' => is_php(file_get_contents($path))] + compact('untouched', 'values');
    },
    'cron' => function (string $text) {
        $once = without_wp_cron($text);
        $twice = $once === null ? null : without_wp_cron($once);
        return ['wasPhp' => is_php($text), 'isPhp' => is_php($once ?? $text)] + compact('once', 'twice');
    },
    'htaccess' => function (string $text) use ($folder) {
        saved('site/public/a/.htaccess', $text);
        (new Tidy("$folder/site", '/live', $notes = new Notes()))->run();
        return array_keys($notes->byKind);
    },
    'meta' => fn(string $text) => (object) meta_of($text),
];
answer(array_map($readers[$reader], json_decode(stream_get_contents(STDIN), flags: JSON_THROW_ON_ERROR)));
