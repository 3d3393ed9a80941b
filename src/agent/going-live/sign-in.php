<?php
// Answers a sign-in link. WordPress must be loaded at the top level, so the variables have a prefix.

header('Cache-Control: private, no-store');
header('Referrer-Policy: no-referrer');

$panel_ticket = (static function (): ?array {
    $token = $_GET['token'] ?? null;
    // A mail program or chat that only looks at the link must not use it up.
    if ($_SERVER['REQUEST_METHOD'] !== 'GET' || !is_string($token)) {
        return null;
    }
    $file = dirname(getenv('HOME')) . '/tmp/wp-sign-in/' . hash('sha256', $token);
    $ticket = json_decode((string) @file_get_contents($file), true);
    // Of two requests at once, only one can remove the file.
    return $ticket && @unlink($file) && $ticket['expires'] >= time() ? $ticket : null;
})();

if (!$panel_ticket) {
    http_response_code(403);
    header('Content-Type: text/plain; charset=utf-8');
    exit("This sign-in link has been used or has expired. Ask the panel for a new one.\n");
}

// Page caches and request logs among the plug-ins get to see no token.
unset($_GET['token'], $_REQUEST['token']);
$_SERVER['QUERY_STRING'] = '';
$_SERVER['REQUEST_URI'] = $_SERVER['SCRIPT_NAME'];
define('DONOTCACHEPAGE', true);
chdir(dirname($panel_ticket['loader']));
require $panel_ticket['loader'];

wp_set_current_user($panel_ticket['user']);
wp_set_auth_cookie($panel_ticket['user']);
wp_redirect(admin_url());
