<?php
// Runs in the site's sandbox, and runs nothing of the upload. Turns `unpacked` in the staged folder
// into `site` and numbered `dumps`, and prints what it found as JSON.

require __DIR__ . '/config-file.php';
require __DIR__ . '/find-site.php';
require __DIR__ . '/tidy.php';

[, $stage, $liveSite, $dumpChoice] = $argv;
[$top, $site, $notes] = ["$stage/unpacked", "$stage/site", new Notes()];

/** A host's own things in a home folder. */
const OF_THE_HOST = '/^(\.(?!env$).*|mail|etc|logs?|ssl|tmp|access-logs|public_ftp|www|perl5|cgi-bin|lscache|error_docs|.*backups?)$/';

set_exception_handler(fn($error) => refuse($error->getMessage()));
set_error_handler(fn($level, $message) => error_reporting() & $level ? refuse("The upload's files cannot be put in place: " . str_replace("$stage/", '', $message)) : true);

/** An export or a backup of ours. Links into its releases become the files that they led to. */
function take_own(string $files): void
{
    global $stage, $site, $notes;
    foreach (['site', 'deploy', 'home'] as $part) {
        if (is_link("$files/$part") || is_dir("$files/$part")) {
            rename("$files/$part", "$stage/$part");
        }
    }
    foreach (is_link($site) ? [$site] : walk($site) as $path) {
        if (is_link($path) && preg_match('~^/cust/0/(\w+/\w+)~', readlink($path), $old)) {
            $flatten = [PHP_BINARY, '-n', __DIR__ . '/flatten.php', $stage, $old[0], "/kunder/$old[1]"];
            proc_close(proc_open($flatten, [], $pipes)) === 0 or exit(3);
            break;
        }
    }
    clearstatcache(true);
    foreach (is_folder("$stage/home") ? entries_of("$stage/home") : [] as $path) {
        if (!is_link($path) && basename($path)[0] !== '.') {
            $notes->add('leftOut', '~/' . basename($path));
        }
    }
    is_folder($site) || refuse("The upload's site folder is a link to something that it does not hold.");
}

/** What lies beside the web root may be the site's own code or settings, so it comes along, unless it is another site or the host's. */
function take_web_root(string $webRoot): void
{
    global $top, $site, $notes;
    mkdir($site, 0755);
    rename($webRoot, "$site/public");
    $isHome = in_array(basename($webRoot), HOST_ROOTS, true);
    for ($folder = $webRoot; $folder !== $top; $folder = dirname($folder)) {
        foreach (entries_of(dirname($folder)) as $path) {
            $isForeign = is_wordpress($path) || ($isHome && preg_match(OF_THE_HOST, basename($path)));
            if ($folder === $webRoot && !$isForeign && !in_array(basename($path), ['public', ASIDE], true)) {
                rename($path, "$site/" . basename($path));
            } elseif ($path !== $folder && basename($path)[0] !== '.' && !is_link($path) && (!is_dir($path) || entries_of($path)->valid())) {
                $notes->add('leftOut', substr($path, strlen($top) + 1));
            }
        }
    }
}

/** Of several, WordPress's is named like its database, or alone has its tables. */
function choose_dump(array $dumps, ?ConfigFile $config, bool $isWordpress): array
{
    global $top, $notes;
    $hasTable = fn(string $name) => fn($dump) => preg_match("/CREATE TABLE[^(]*$name/i", head_of($dump));
    $chosen = narrowed($dumps, fn($dump) => dump_name($dump) === $config?->text('DB_NAME'), $hasTable(''), $hasTable('(commentmeta|options)'));
    if (count($chosen) <= 1) {
        return $chosen;
    }
    if ($isWordpress) {
        refuse('The upload holds several dumps: ' . names_of($chosen, $top) . '. Send the right one as the database dump.');
    }
    array_map(fn($dump) => $notes->add('dumps', substr($dump, strlen($top) + 1)), $chosen);
    return [];
}

function take_dumps(array $dumps): void
{
    global $stage;
    mkdir("$stage/dumps");
    foreach ($dumps as $at => $dump) {
        rename($dump, "$stage/dumps/$at");
    }
}

$isOurs = fn($files) => is_folder($files) && (is_link("$files/site") || is_link("$files/site/public") || is_dir("$files/site/public"));
// A backup without a database has lost its one top folder in the unpacking.
$own = $isOurs("$top/files") ? "$top/files" : ($isOurs($top) && is_folder("$top/home") ? $top : null);
$wantsDumps = $dumpChoice === 'inside';
if ($own) {
    $dumps = $wantsDumps && is_folder("$top/databases") ? array_slice(sql_files_in("$top/databases"), 0, 100) : [];
    take_dumps($dumps);
    take_own($own);
} else {
    $webRoot = web_root_in($top);
    $isWordpress = wordpress_in($webRoot) !== null;
    $dumps = $wantsDumps ? choose_dump(dumps_near($webRoot, $top, $isWordpress), ConfigFile::serving($webRoot), $isWordpress) : [];
    take_dumps($dumps);
    take_web_root($webRoot);
}
(new Tidy($site, $liveSite, $notes))->run();
is_dir("$site/public") || refuse("The upload's web root is a link to something that it does not hold.");

$core = wordpress_in("$site/public");
if ($core && !is_file("$core/wp-config.php") && !is_file(dirname($core) . '/wp-config.php')) {
    $notes->add('newConfig');
}
if ($config = ConfigFile::serving("$site/public")) {
    chmod($config->path, 0600);
}
if ($core && is_dir("$core/wp-content/uploads/elementor/css")) {
    $notes->add('elementor');
}
echo json_encode([
    'core' => $core ? substr($core, strlen("$site/public")) : null,
    'dumps' => array_map(fn($dump) => substr(dump_name($dump), 0, 40), $dumps),
    'notes' => (object) $notes->byKind,
], JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES);
