<?php
/**
 * Plugin Name: Bolt Panel cache
 * Description: Tags pages for the server's cache, and purges them when they change.
 */

namespace BoltPanel\Cache;

/** On every page that lists posts. */
const LISTS = 'lists';
const EVERYTHING = '*';
/** Tags that the panel could not be told of yet. */
const UNSENT = 'bolt_panel_cache_unsent';
/** These shape every page. */
const LAYOUT_TYPES = ['wp_template', 'wp_template_part', 'wp_navigation', 'wp_global_styles', 'wp_block', 'custom_css'];
const LAYOUT_OPTIONS = ['blogname', 'blogdescription', 'permalink_structure', 'show_on_front', 'page_on_front', 'posts_per_page', 'sidebars_widgets', 'site_icon', 'blog_public'];

function is_personal(): bool
{
    foreach (['is_cart', 'is_checkout', 'is_account_page'] as $is_shop_page) {
        if (function_exists($is_shop_page) && $is_shop_page()) {
            return true;
        }
    }
    return is_user_logged_in() || (defined('DONOTCACHEPAGE') && DONOTCACHEPAGE);
}

function tag_page(): void
{
    if (headers_sent()) {
        return;
    }
    if (is_personal()) {
        header('Cache-Control: private, no-store');
        return;
    }
    $tags = is_singular() ? ['post-' . get_queried_object_id()] : [];
    if (!is_singular() || is_front_page()) {
        $tags[] = LISTS;
    }
    header('Cache-Tag: ' . implode(',', $tags), false);
}

/** Gathers tags, which are purged together once the request has made all its changes. */
function queue(string ...$tags): array
{
    static $queued = [];
    return $queued = array_unique([...$queued, ...$tags]);
}

function purge_post($post): void
{
    $post = get_post($post);
    if (!$post || wp_is_post_revision($post)) {
        return;
    }
    if (in_array($post->post_type, LAYOUT_TYPES, true)) {
        queue(EVERYTHING);
    } elseif ($post->post_type === 'product_variation') {
        queue("post-$post->post_parent", LISTS);
    } elseif (is_post_type_viewable($post->post_type)) {
        queue("post-$post->ID", LISTS);
    }
}

function send(): void
{
    $unsent = get_option(UNSENT, []);
    $tags = array_values(queue(...(wp_doing_cron() || queue() ? $unsent : [])));
    $file = getenv('HOME') . '/environment.json';
    // Elsewhere than on its platform, the plug-in does nothing.
    $site = $tags && is_readable($file) ? json_decode(file_get_contents($file), true) : null;
    if (!isset($site['api_url'])) {
        return;
    }
    $all = in_array(EVERYTHING, $tags, true) || count($tags) > 500;
    // Not WordPress's own client, which a site may have barred from other hosts.
    $answer = @file_get_contents("{$site['api_url']}/v1/environments/{$site['id']}/purge_cache?all=" . (int) $all, false, stream_context_create(['http' => [
        'method' => 'POST',
        'header' => ["Authorization: Bearer {$site['api_key']}", 'Content-Type: application/json'],
        'content' => json_encode(['tags' => $all ? [] : $tags]),
        'timeout' => 5,
    ]]));
    update_option(UNSENT, $answer !== false ? [] : ($all ? [EVERYTHING] : $tags));
}

add_action('template_redirect', __NAMESPACE__ . '\tag_page', 9);
add_action('shutdown', __NAMESPACE__ . '\send', PHP_INT_MAX);

add_action('transition_post_status', function ($new, $old, $post) {
    if ($new !== 'publish' && $old !== 'publish') {
        return;
    }
    // Themes list the pages in their menus.
    $post->post_type === 'page' && $new !== $old ? queue(EVERYTHING) : purge_post($post);
}, 10, 3);
add_action('before_delete_post', fn($id) => get_post_status($id) === 'publish' && purge_post($id));

// WordPress counts anew whenever a comment starts or stops being shown.
add_action('wp_update_comment_count', fn($id) => queue("post-$id"));
add_action('edit_comment', fn($id) => queue('post-' . get_comment($id)->comment_post_ID));

foreach (['product', 'variation'] as $kind) {
    add_action("woocommerce_{$kind}_set_stock", fn($product) => purge_post($product->get_id()));
    add_action("woocommerce_{$kind}_set_stock_status", fn($id) => purge_post($id));
}

foreach (['edited_term', 'delete_term'] as $hook) {
    add_action($hook, fn() => queue(LISTS));
}
foreach (['switch_theme', 'customize_save_after', 'wp_update_nav_menu', 'activated_plugin', 'deactivated_plugin', 'upgrader_process_complete'] as $hook) {
    add_action($hook, fn() => queue(EVERYTHING));
}
add_action('updated_option', fn($name) => in_array($name, LAYOUT_OPTIONS, true) && queue(EVERYTHING));
