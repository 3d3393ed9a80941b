<?php
// Runs in the site's sandbox. Prints the components of each WordPress in the web root or one folder below it.

require __DIR__ . '/component-headers.php';
require __DIR__ . '/config-file.php';

final class Inventory
{
    private const CORE_FILE = 'wp-includes/version.php';
    private const MOST_GAPS = 10;

    /** By path, since two WordPresses may share a folder. */
    public array $components = [];
    public array $gaps = [];
    public array $unread = [];
    private array $wordpress = [];

    public function __construct(private string $root, private int $most)
    {
    }

    public function take(): void
    {
        $cores = array_filter(['.', ...$this->namesIn('.')], fn($folder) => file_exists("$this->root/$folder/" . self::CORE_FILE));
        foreach ($cores as $core) {
            $this->wordpress = ['core' => $core, 'coreVersion' => $this->read('core', "$core/" . self::CORE_FILE)['version'] ?? ''];
            $this->add('core', 'wordpress', $core, self::CORE_FILE, ['name' => 'WordPress', 'version' => $this->wordpress['coreVersion']]);
            foreach ($this->foldersOf($core, !in_array('.', $cores, true)) as [$type, $folder]) {
                foreach ($this->namesIn($folder) as $name) {
                    $this->look($type, $folder, $name);
                }
            }
        }
    }

    /** A WordPress with a folder of its own may keep its content beside that, as Bedrock's does. */
    private function foldersOf(string $core, bool $mayBeBeside): array
    {
        $moved = $this->movedFolders($core);
        $contents = [$moved['WP_CONTENT_DIR'], "$core/wp-content", ...($mayBeBeside ? ['wp-content', 'app', 'content'] : [])];
        $folders = [['plugin', $moved['WP_PLUGIN_DIR']], ['mu-plugin', $moved['WPMU_PLUGIN_DIR']]];
        foreach (array_filter($contents) as $content) {
            array_push($folders, ['plugin', "$content/plugins"], ['mu-plugin', "$content/mu-plugins"], ['theme', "$content/themes"]);
        }
        $found = array_filter($folders, fn($entry) => $entry[1] !== null && is_dir("$this->root/$entry[1]"));
        if (!in_array('plugin', array_column($found, 0), true)) {
            $this->gap('No folder of plugins was found.');
        }
        return $found;
    }

    /** What wp-config.php computes is unknown, so the text at the end of a definition is looked for in the web root. */
    private function movedFolders(string $core): array
    {
        $moved = ['WP_CONTENT_DIR' => null, 'WP_PLUGIN_DIR' => null, 'WPMU_PLUGIN_DIR' => null];
        try {
            $config = ConfigFile::serving("$this->root/$core");
        } catch (RuntimeException $error) {
            $this->gap($error->getMessage());
            return $moved;
        }
        foreach (array_keys($moved) as $constant) {
            foreach ($config?->definitions($constant) ?? [] as $tokens) {
                $end = trim(str_replace($this->root, '', trim(end($tokens)->text, '\'"')), '/');
                $found = array_filter(["$core/$end", $end, "{$moved['WP_CONTENT_DIR']}/$end", "$core/wp-content/$end"], fn($path) => $end !== '' && is_dir("$this->root/$path"));
                $moved[$constant] = $found ? ltrim(reset($found), '/') : $this->gap("The folder that $constant names was not found.");
            }
        }
        return $moved;
    }

    private function look(string $type, string $folder, string $name): void
    {
        $path = "$folder/$name";
        if (is_dir("$this->root/$path")) {
            $this->lookInFolder($type, $path, $name);
        } elseif ($type !== 'theme' && str_ends_with($name, '.php') && ($headers = $this->read($type, $path))) {
            // WordPress runs a must-use plugin that has no header too.
            $headers['name'] = $headers['name'] ?: ($type === 'mu-plugin' && $name !== 'index.php' ? $name : '');
            $this->add($type, $name === 'hello.php' ? 'hello-dolly' : substr($name, 0, -4), $path, '', $headers);
        }
    }

    /** Of several files with a header, the one that is named like the folder speaks for it. */
    private function lookInFolder(string $type, string $path, string $slug): void
    {
        $names = $this->namesIn($path);
        $files = $type === 'theme' ? ['style.css'] : ["$slug.php", ...preg_grep('/\.php$/', $names)];
        foreach (array_intersect($files, $names) as $file) {
            if ($this->add($type, $slug, $path, $file, $this->read($type, "$path/$file") ?? ['name' => ''])) {
                return;
            }
        }
    }

    private function add(string $type, string $slug, string $path, string $file, array $headers): bool
    {
        if ($headers['name'] === '') {
            return false;
        }
        $path = self::tidy($path);
        if (count($this->components) >= $this->most) {
            $this->gap("Only the first $this->most components were read.");
        } else {
            $this->components[$path] ??= compact('type', 'slug', 'path', 'file') + $headers + $this->wordpress + ['updateUri' => '', 'keptBy' => $this->keeperOf($type, $path)];
        }
        return true;
    }

    private function keeperOf(string $type, string $path): ?string
    {
        $site = dirname($this->root);
        $inner = basename($this->root) . '/' . self::tidy($type === 'core' ? "$path/wp-includes" : $path);
        if (realpath("$site/$inner") !== realpath($site) . "/$inner") {
            return 'link';
        }
        for ($folder = "$site/$inner"; $folder !== dirname($site); $folder = dirname($folder)) {
            if (file_exists("$folder/.git")) {
                return 'git';
            }
            // A plugin's own composer.json says nothing of how the plugin is installed.
            $isAbove = strlen($folder) <= strlen($this->root);
            $packages = $type === 'core' ? '/"(roots|johnpbloch)\/wordpress/' : '/"wpackagist-\w+\/' . preg_quote(basename($path), '/') . '"/';
            if ($isAbove && preg_match($packages, start_of("$folder/composer.json") ?? '')) {
                return 'composer';
            }
        }
        return null;
    }

    private function read(string $type, string $path): ?array
    {
        return headers_of($type, "$this->root/$path") ?? $this->cannotRead($path);
    }

    private function namesIn(string $folder): array
    {
        $names = @scandir("$this->root/$folder") ?: $this->cannotRead($folder);
        return array_filter($names ?? [], fn($name) => $name[0] !== '.');
    }

    private function cannotRead(string $path): mixed
    {
        $path = self::tidy($path);
        if (count($this->unread) < $this->most) {
            $this->unread[] = $path;
        }
        return $this->gap(($path === '.' ? 'The web root' : $path) . ' cannot be read.');
    }

    private function gap(string $sentence): mixed
    {
        if (count($this->gaps) < self::MOST_GAPS && !in_array($sentence, $this->gaps, true)) {
            $this->gaps[] = $sentence;
        }
        return null;
    }

    private static function tidy(string $path): string
    {
        return preg_replace('~^(\./)+~', '', $path);
    }
}

$inventory = new Inventory($argv[1], (int) $argv[2]);
$inventory->take();
answer(['components' => array_values($inventory->components), 'gaps' => $inventory->gaps, 'unread' => $inventory->unread]);
