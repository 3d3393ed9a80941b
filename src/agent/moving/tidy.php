<?php
// Makes staged files fit to be served here, and notes all that does not work as it did.

/** Beside the web root, so that what is set aside is kept and never served. */
const ASIDE = 'not-served';
const ARCHIVE_NAME = '/\.(zip|tar|tgz|tar\.(gz|bz2|xz|zst)|7z|rar|wpress|daf|jpa)$/i';
const BACKUP_FOLDER = '~(^|/)(updraft|wp-snapshots|dup-installer|backwpup[^/]*|[^/]*backups?([-_][^/]*)?)/~i';
const CODE_FOLDER = '~(^|/)(plugins|mu-plugins|themes|vendor|node_modules)/~';
const APPLE_DOUBLE = "\x00\x05\x16\x07";

final class Notes
{
    public array $byKind = [];

    public function add(string $kind, string $path = ''): void
    {
        $note = $this->byKind[$kind] ?? ['count' => 0, 'paths' => []];
        if ($note['count']++ < 5) {
            $note['paths'][] = substr($path, 0, 100);
        }
        $this->byKind[$kind] = $note;
    }
}

/** Files and links. A folder comes after all that it holds. */
function walk(string $folder): Generator
{
    foreach (entries_of($folder) as $path) {
        if (is_folder($path)) {
            yield from walk($path);
        }
        yield $path;
    }
}

final class Tidy
{
    public function __construct(private string $site, private string $liveSite, private Notes $notes) {}

    public function run(): void
    {
        // Links first, so that nothing after can be led out of the staged files.
        foreach ([$this->relink(...), $this->dropStray(...), $this->inspect(...)] as $step) {
            foreach (walk($this->site) as $path) {
                $step($path, substr($path, strlen($this->site) + 1));
            }
            clearstatcache(true);
        }
    }

    private function relink(string $path, string $name): void
    {
        if (is_link($path) && str_starts_with(readlink($path) . '/', "$this->liveSite/")) {
            $target = str_repeat('../', substr_count($name, '/')) . '.' . substr(readlink($path), strlen($this->liveSite));
            unlink($path);
            symlink($target, $path);
        }
    }

    private function dropStray(string $path, string $name): void
    {
        if (is_link($path)) {
            if (!str_starts_with(realpath($path) . '/', "$this->site/") || readlink($path)[0] === '/') {
                $this->notes->add('link', "$name → " . readlink($path));
                unlink($path);
            }
        } elseif (!is_dir($path) && (!is_file($path) || $this->isFinders($path))) {
            unlink($path);
        }
    }

    /** WordPress would load a ._x.php in mu-plugins, and print its bytes on every page. */
    private function isFinders(string $path): bool
    {
        $name = basename($path);
        return $name === '.DS_Store' || (str_starts_with($name, '._') && file_get_contents($path, length: 4) === APPLE_DOUBLE);
    }

    private function inspect(string $path, string $name): void
    {
        if (!str_starts_with($name, 'public/')) {
            return;
        }
        $served = substr($name, strlen('public/'));
        $kind = is_file($path) ? $this->whyNotServed($path, $served) : null;
        if ($kind) {
            $aside = "$this->site/" . ASIDE . "/$served";
            is_dir(dirname($aside)) || mkdir(dirname($aside), 0700, true);
            rename($path, $aside);
            $this->notes->add($kind, $served);
        } elseif (basename($path) === '.htaccess' && is_file($path)) {
            $this->readRules($path, $served);
        } else {
            $this->addComposedName($path);
        }
    }

    private function whyNotServed(string $path, string $served): ?string
    {
        $isCode = preg_match(CODE_FOLDER, $served);
        $isOnTop = preg_match('~^(wp-content/)?[^/]+$~', $served);
        $isBackup = !$isCode && preg_match(BACKUP_FOLDER, $served);
        $isDump = fn() => preg_match('/^-- (MySQL dump|MariaDB dump|phpMyAdmin|Adminer)|^INSERT INTO `?\w*(users|options)\b/mi', head_of($path));
        return match (true) {
            in_array(basename($served), ['.user.ini', 'php.ini'], true) && !$isCode => 'ini',
            (bool) preg_match('~(^|/)wp-content/(object|advanced)-cache\.php$~', $served) => 'dropIn',
            (bool) preg_match('/\.sql(\.\w+)?$|-db\.gz$/i', $served) && !str_ends_with($served, '.php') => $isOnTop || $isBackup || str_contains("/$served", '/uploads/') || $isDump() ? 'private' : null,
            (bool) preg_match(ARCHIVE_NAME, $served) => $isOnTop || $isBackup ? 'private' : null,
            // Served as text: an editor's copy of the config, and logs.
            (bool) preg_match('~(^|/)(wp-config[^/]*(?<!\.php)|error_log|wp-content/debug\.log)$~', $served) => $isCode ? null : 'private',
            $served === 'installer.php' && is_file("$this->site/public/wp-settings.php") => 'private',
            default => null,
        };
    }

    /** nginx reads no .htaccess. A folder that one closes whole is closed by its mode instead, which PHP passes. */
    private function readRules(string $path, string $served): void
    {
        $text = file_get_contents($path, length: 1 << 20);
        $text = preg_replace(['/^# BEGIN WordPress.*?^# END WordPress/ms', '/^\s*(#|<\/?IfModule|Options\s+-Indexes|Order\s).*/mi'], '', $text) ?? $text;
        if (trim($text, " \t\r\n\xef\xbb\xbf") === '') {
            return;
        }
        $isClosed = preg_match('/^\s*(deny\s+from\s+all|require\s+all\s+denied)/mi', $text) && !preg_match('/^\s*(<|allow\s|require\s+(?!all\s+denied))/mi', $text);
        if ($isClosed && $served !== '.htaccess') {
            chmod(dirname($path), 0700);
            $this->notes->add('closed', dirname($served));
        } elseif (!preg_match(CODE_FOLDER, $served)) {
            $this->notes->add(preg_match('/^\s*(deny|require|authtype)\s/mi', $text) ? 'guards' : 'rules', $served);
        }
    }

    /** macOS writes é as e and an accent, while the site's pages may name either. */
    private function addComposedName(string $path): void
    {
        $name = basename($path);
        $composed = dirname($path) . '/' . (preg_match('/[^ -~]/', $name) ? Normalizer::normalize($name) : $name);
        if (!file_exists($composed) && !is_link($composed)) {
            symlink($name, $composed);
        }
    }
}
