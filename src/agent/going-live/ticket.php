<?php
// Runs in the site's sandbox. Finds WordPress's address and an administrator, and leaves the ticket
// that a sign-in link redeems. No plug-in or theme is loaded. The last line of its output is JSON.

function panel_answer(array $answer): void
{
    echo "\n", json_encode($answer, JSON_INVALID_UTF8_SUBSTITUTE);
    exit;
}

function panel_hook(string $name, callable $callback): void
{
    $GLOBALS['wp_filter'][$name][10][] = ['function' => $callback, 'accepted_args' => 1];
}

/** The one who is asked for, or else the caller's namesake, or else the oldest. */
function panel_administrator(array $input): ?object
{
    global $wpdb;
    $all = $wpdb->get_results($wpdb->prepare(
        "SELECT ID, user_login, user_email FROM $wpdb->users JOIN $wpdb->usermeta ON user_id = ID WHERE meta_key = %s AND meta_value LIKE %s ORDER BY ID",
        $wpdb->get_blog_prefix() . 'capabilities',
        '%"administrator"%'
    ));
    $wanted = strtolower($input['user'] ?? $input['preferredEmail']);
    foreach ($all as $user) {
        if (strtolower($user->user_email) === $wanted || (isset($input['user']) && strtolower($user->user_login) === $wanted)) {
            return $user;
        }
    }
    return isset($input['user']) ? null : $all[0] ?? null;
}

function panel_leave_ticket(array $input, array $ticket): bool
{
    $folder = dirname(getenv('HOME')) . '/tmp/wp-sign-in';
    is_dir($folder) || mkdir($folder, 0700, true);
    foreach (glob("$folder/*") as $old) {
        filemtime($old) < time() - $input['seconds'] && unlink($old);
    }
    return (bool) file_put_contents("$folder/{$input['tokenHash']}", json_encode($ticket + ['expires' => time() + $input['seconds']]));
}

$panel_input = json_decode(stream_get_contents(STDIN), true);
// WordPress's own layout, Bedrock's, and WordPress in a folder of its own.
$panel_loader = current(array_filter(["$argv[1]/wp-load.php", "$argv[1]/wp/wp-load.php", ...glob("$argv[1]/*/wp-load.php")], 'is_file'));
if (!$panel_loader) {
    panel_answer(['failure' => "No WordPress was found in the site's web root."]);
}

$panel_address = parse_url($panel_input['address']);
$_SERVER['SERVER_NAME'] = $panel_address['host'];
$_SERVER['HTTP_HOST'] = $panel_address['host'] . (isset($panel_address['port']) ? ":{$panel_address['port']}" : '');
$_SERVER['REQUEST_URI'] = '/';
if ($panel_address['scheme'] === 'https') {
    $_SERVER['HTTPS'] = 'on';
}
// A network would look for a site of that name.
panel_hook('pre_get_site_by_path', fn() => get_site(defined('BLOG_ID_CURRENT_SITE') ? BLOG_ID_CURRENT_SITE : 1));
panel_hook('wp_die_handler', fn() => function ($why) {
    $text = preg_replace('/\s+/', ' ', strip_tags(is_wp_error($why) ? $why->get_error_message() : $why));
    panel_answer(['failure' => 'WordPress does not start: ' . substr(trim($text), 0, 200)]);
});
define('SHORTINIT', true);
chdir(dirname($panel_loader));
require $panel_loader;

$panel_user = panel_administrator($panel_input);
if (!$panel_user) {
    panel_answer(['failure' => 'WordPress has no administrator' . (isset($panel_input['user']) ? " named {$panel_input['user']}." : '.')]);
}
if (!panel_leave_ticket($panel_input, ['loader' => $panel_loader, 'user' => (int) $panel_user->ID])) {
    panel_answer(['failure' => "The site's tmp folder cannot be written."]);
}
panel_answer([
    'siteUrl' => (string) get_option('siteurl'),
    'needsHttps' => defined('FORCE_SSL_ADMIN') && FORCE_SSL_ADMIN,
    'user' => $panel_user->user_login,
]);
