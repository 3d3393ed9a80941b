<?php
// Runs in the site's sandbox, in a fresh copy of WordPress. Its input is JSON on stdin, so that
// no password stands in an argument list.
$input = json_decode(stream_get_contents(STDIN), true, 8, JSON_THROW_ON_ERROR);

function fail(string $reason): never
{
    fwrite(STDERR, trim(strip_tags($reason)) . "\n");
    exit(1);
}

function config_file(array $input): string
{
    $constants = [
        'DB_NAME' => $input['database']['name'],
        'DB_USER' => $input['database']['name'],
        'DB_PASSWORD' => $input['database']['password'],
        'DB_HOST' => 'localhost',
        'DB_CHARSET' => 'utf8mb4',
        'DB_COLLATE' => '',
        'FS_METHOD' => 'direct',
    ];
    foreach (['AUTH', 'SECURE_AUTH', 'LOGGED_IN', 'NONCE'] as $use) {
        $constants["{$use}_KEY"] = bin2hex(random_bytes(32));
        $constants["{$use}_SALT"] = bin2hex(random_bytes(32));
    }
    if ($input['offline']) {
        $constants['WP_HTTP_BLOCK_EXTERNAL'] = true;
    }
    $defines = '';
    foreach ($constants as $name => $value) {
        $defines .= "define('$name', " . var_export($value, true) . ");\n";
    }
    return "<?php\n$defines\n" . <<<'PHP'
        $table_prefix = 'wp_';

        // WordPress answers under whichever of the site's domains was asked for; no other name gets here.
        // To have one address, set a redirect in the panel.
        if (isset($_SERVER['HTTP_HOST']) && getenv('PANEL_INTERNAL_DOMAIN')) {
            define('WP_HOME', (empty($_SERVER['HTTPS']) ? 'http://' : 'https://') . $_SERVER['HTTP_HOST']);
            define('WP_SITEURL', WP_HOME);
        }

        /* That's all, stop editing! Happy publishing. */

        if (!defined('ABSPATH')) {
            define('ABSPATH', __DIR__ . '/');
        }
        require_once ABSPATH . 'wp-settings.php';

        PHP;
}

// An install that was cut short leaves tables behind. The database was made for this install alone.
function empty_database(array $database): void
{
    $sql = new mysqli('localhost', $database['name'], $database['password'], $database['name']);
    foreach ($sql->query('SHOW TABLES')->fetch_all() as [$table]) {
        $sql->query('DROP TABLE `' . str_replace('`', '``', $table) . '`');
    }
}

function hook(string $name, callable $callback): void
{
    $GLOBALS['wp_filter'][$name][10][] = ['function' => $callback, 'accepted_args' => 1];
}

// Takes the place of WordPress's own, which would send mail.
function wp_new_blog_notification(): void
{
}

empty_database($input['database']);
$mask = umask(0077);
file_put_contents('wp-config.php', config_file($input)) ?: fail('Could not write wp-config.php.');
umask($mask);

$address = parse_url($input['url']);
$_SERVER['SERVER_NAME'] = $address['host'];
$_SERVER['HTTP_HOST'] = $address['host'] . (isset($address['port']) ? ":{$address['port']}" : '');
$_SERVER['REQUEST_URI'] = '/';
define('WP_INSTALLING', true);

// The installer asks its own address, which does not serve this copy yet.
hook('pre_http_request', fn() => new WP_Error('installing', 'No requests while installing.'));
// WordPress dies with exit code 0.
hook('wp_die_handler', fn() => fn($why) => fail(is_wp_error($why) ? $why->get_error_message() : $why));

require './wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install($input['title'], $input['adminUser'], $input['adminEmail'], true, '', $input['adminPassword']);
update_option('permalink_structure', '/%postname%/');
// Made again by the first request.
delete_option('rewrite_rules');

if (!is_blog_installed() || !username_exists($input['adminUser'])) {
    fail('WordPress did not finish its install. ' . $GLOBALS['wpdb']->last_error);
}
