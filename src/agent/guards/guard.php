<?php
// Runs before every script of a site that is on hold, has a password or hides its users, and changes none of its files.

(static function (): void {
    $guard = json_decode(file_get_contents(__DIR__ . '/guard.json'), true);
    // WordPress takes up the hooks that it finds here when it loads.
    $hook = static function (string $name, callable $callback, int $arguments = 1): void {
        $GLOBALS['wp_filter'][$name][PHP_INT_MAX][] = ['function' => $callback, 'accepted_args' => $arguments];
    };

    if ($guard['onHold']) {
        // Nothing is due, however the cron is started. The events stay, and run once the site is live.
        $hook('pre_get_ready_cron_jobs', static fn() => []);
        // WooCommerce's queue, which renews subscriptions, also starts itself from wp-admin.
        $hook('action_scheduler_allow_async_request_runner', static fn() => false);
    }

    if ($guard['hidesUsers']) {
        $hook('rest_request_before_callbacks', static function ($answer, $handler, $request) {
            $isOpen = is_user_logged_in() || stripos($request->get_route(), '/wp/v2/users') !== 0;
            return $isOpen ? $answer : new WP_Error('rest_forbidden', 'This site does not list its users.', ['status' => 403]);
        }, 3);
        // ?author=1 would redirect to an address that holds the user's name.
        $hook('request', static function ($query) {
            $isOpen = !isset($query['author']) || !empty($query['rest_route']) || is_user_logged_in();
            return $isOpen ? $query : ['error' => '404'];
        });
        $hook('wp_sitemaps_add_provider', static fn($provider, $name) => $name === 'users' ? false : $provider, 2);
        $hook('oembed_response_data', static fn($data) => array_diff_key($data, ['author_name' => 0, 'author_url' => 0]));
        $hook('authenticate', static function ($user) {
            $telling = ['invalid_username', 'invalid_email', 'incorrect_password'];
            if (!is_wp_error($user) || !array_intersect($telling, $user->get_error_codes())) {
                return $user;
            }
            return new WP_Error('authentication_failed', __('<strong>Error:</strong> Invalid username, email address or incorrect password.'));
        });
    }

    if ($guard['pass']) {
        // WordPress asks itself to run its cron, to check its health and to try an edited file.
        $hook('http_request_args', static function ($args, $url) use ($guard) {
            if (!in_array(strtolower((string) parse_url($url, PHP_URL_HOST)), $guard['domains'], true)) {
                return $args;
            }
            if (is_string($args['headers'] ?? null)) {
                $args['headers'] = WP_Http::processHeaders($args['headers'])['headers'];
            }
            $args['headers'][$guard['header']] = $guard['pass'];
            return $args;
        }, 2);
    }
})();
