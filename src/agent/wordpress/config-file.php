<?php
// Reads and changes a wp-config.php by its tokens, so that none of it runs.

final class ConfigFile
{
    /** @var PhpToken[] */
    public array $tokens;
    /** The same objects, without comments and spaces. */
    private array $code;

    public function __construct(public readonly string $path)
    {
        $this->tokens = PhpToken::tokenize(file_get_contents($path));
        $this->code = array_values(array_filter($this->tokens, fn($token) => !$token->isIgnorable()));
    }

    /** That of the web root's WordPress, which looks beside itself and one folder up, and may have a folder of its own. */
    public static function serving(string $webRoot): ?self
    {
        $path = realpath("$webRoot/wp-config.php") ?: realpath(dirname($webRoot) . '/wp-config.php');
        $hasCore = is_file("$webRoot/wp-settings.php");
        $cores = $hasCore ? [] : glob(addcslashes($webRoot, '\\*?[]') . '/*/wp-settings.php');
        if (count($cores ?: []) === 1) {
            $path = realpath(dirname($cores[0]) . '/wp-config.php') ?: $path;
        }
        if (!$path || !is_file($path)) {
            return null;
        }
        if (!is_readable($path) || filesize($path) > 512 * 1024) {
            throw new RuntimeException('wp-config.php cannot be read, or is larger than 512 KB.');
        }
        $config = new self($path);
        // Bedrock's has none of these: its settings are in files of its own.
        $isUsual = $hasCore || $config->definitions('DB_NAME') || $config->assignment('$table_prefix');
        return $isUsual && $config->tokens ? $config : null;
    }

    /** The tokens of the value, for each place that defines the constant. */
    public function definitions(string $constant): array
    {
        $values = [];
        foreach ($this->code as $at => $token) {
            $name = fn(int $ahead) => trim($this->code[$at + $ahead]->text ?? '', '\'"');
            if (strcasecmp(ltrim($token->text, '\\'), 'define') === 0 && $name(2) === $constant && $name(3) === ',') {
                $values[] = $this->expression($at + 4);
            } elseif ($token->is(T_CONST) && $name(1) === $constant) {
                $values[] = $this->expression($at + 3);
            }
        }
        return array_values(array_filter($values));
    }

    /** The tokens of the last value that the variable is given. */
    public function assignment(string $variable): array
    {
        foreach (array_reverse($this->code, true) as $at => $token) {
            if ($token->text === $variable && ($this->code[$at + 1]->text ?? '') === '=') {
                return $this->expression($at + 2);
            }
        }
        return [];
    }

    /** The constant's value, if it is defined as plain text. */
    public function text(string $constant): ?string
    {
        foreach ($this->definitions($constant) as $value) {
            if (count($value) === 1 && $value[0]->is(T_CONSTANT_ENCAPSED_STRING)) {
                return stripslashes(substr($value[0]->text, 1, -1));
            }
        }
        return null;
    }

    /** A constant that the file leaves to another is defined at its top, since the first definition holds. */
    public function define(string $constant, string $value): void
    {
        $literal = var_export($value, true);
        $definitions = $this->definitions($constant);
        foreach ($definitions as $tokens) {
            foreach ($tokens as $at => $token) {
                $token->text = $at === 0 ? $literal : '';
            }
        }
        if (!$definitions) {
            $this->top()->text .= "\ndefine('$constant', $literal);\n";
        }
    }

    public function save(): bool
    {
        $text = implode('', $this->tokens);
        if ($text === file_get_contents($this->path)) {
            return true;
        }
        // A dot file, which is never served.
        $aside = dirname($this->path) . '/.wp-config' . bin2hex(random_bytes(4));
        $isSaved = @touch($aside) && chmod($aside, 0600) && @file_put_contents($aside, $text) === strlen($text)
            && chmod($aside, fileperms($this->path)) && rename($aside, $this->path);
        $isSaved || @unlink($aside);
        return $isSaved;
    }

    /** The token after which code may start: nothing may precede `declare` and `namespace`. */
    private function top(): PhpToken
    {
        $top = current(array_filter($this->tokens, fn($token) => $token->is(T_OPEN_TAG))) ?: $this->tokens[0];
        $isOpening = false;
        foreach ($this->code as $token) {
            if (!$isOpening && !$token->is([T_DECLARE, T_NAMESPACE])) {
                break;
            }
            // A closing tag ends the statement too, and what follows it would be sent to visitors.
            if ($token->is(T_CLOSE_TAG)) {
                $top->text .= ';';
                break;
            }
            $isOpening = !$token->is([ord(';'), ord('{')]);
            $top = $token;
        }
        return $top;
    }

    private function expression(int $start): array
    {
        $depth = 0;
        for ($end = $start; $token = $this->code[$end] ?? null; $end++) {
            if ($depth === 0 && $token->is([ord(','), ord(')'), ord(';'), T_CLOSE_TAG])) {
                break;
            }
            $depth += $token->is([ord('('), ord('[')]) - $token->is([ord(')'), ord(']')]);
        }
        return array_slice($this->code, $start, $end - $start);
    }
}
