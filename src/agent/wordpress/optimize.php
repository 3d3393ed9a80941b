<?php
// Runs in the site's sandbox. Takes the plug-in's text on stdin, and prints what it found and did as JSON.

[, $root, $step] = $argv;

/** Says whether the file had to change. */
function write(string $file, string $text): bool
{
    if (is_file($file) && file_get_contents($file) === $text) {
        return false;
    }
    is_dir(dirname($file)) || mkdir(dirname($file));
    // A dot file, which is never served.
    $aside = dirname($file) . '/.' . basename($file) . '.new';
    $mode = is_file($file) ? fileperms($file) : 0644;
    if (!touch($aside) || !chmod($aside, $mode) || file_put_contents($aside, $text) !== strlen($text) || !rename($aside, $file)) {
        @unlink($aside);
        fwrite(STDERR, basename($file) . " cannot be written.\n");
        exit(1);
    }
    return true;
}

/** Null if the file is not laid out as WordPress's own is. */
function without_wp_cron(string $config): ?string
{
    $define = "define('DISABLE_WP_CRON', true);";
    $defined = '/^[ \t]*define\s*\(\s*[\'"]DISABLE_WP_CRON[\'"]\s*,\s*(.*?)\s*\)\s*;/mi';
    if (preg_match($defined, $config, $found)) {
        return strtolower($found[1]) === 'true' ? $config : preg_replace($defined, $define, $config, 1);
    }
    $changed = preg_replace('/^(?=[ \t]*require(_once)?\b.*wp-settings\.php)/m', "defined('DISABLE_WP_CRON') || $define\n", $config, 1, $count);
    return str_contains($config, "|| $define") ? $config : ($count ? $changed : null);
}

// WordPress's own layout, and Bedrock's.
foreach (['' => 'wp-content', 'wp/' => 'app'] as $core => $content) {
    if (!is_file("$root/{$core}wp-includes/version.php") || !is_dir("$root/$content")) {
        continue;
    }
    if ($step === 'plugin') {
        $changed = write("$root/$content/mu-plugins/bolt-panel-cache.php", stream_get_contents(STDIN));
    } elseif ($core !== '') {
        // Bedrock defines the constant itself, from its .env, before a line of ours would run.
        $changed = null;
    } else {
        $file = realpath("$root/wp-config.php") ?: realpath("$root/../wp-config.php");
        $text = $file ? without_wp_cron(file_get_contents($file)) : null;
        $changed = $text === null ? null : write($file, $text);
    }
    exit(json_encode(['cronScript' => "{$core}wp-cron.php", 'changed' => $changed]));
}
echo json_encode(['cronScript' => null, 'changed' => null]);
