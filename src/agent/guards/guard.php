<?php
// Runs before every script of a site that is on hold or has a password, and changes none of its files.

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
