<?php
// Runs in the site's sandbox. Writes new passwords, given as JSON on stdin, into the wp-config.php
// of each folder that is named, if that file logs in as one of their users.

$passwords = array_column(json_decode(stream_get_contents(STDIN), true), 'password', 'name');

/** The token that holds a constant's value, if it is defined as plain text. */
function value_of(array $tokens, string $constant): ?PhpToken
{
    $code = array_values(array_filter($tokens, fn($token) => !$token->isIgnorable()));
    foreach (array_slice($code, 0, -5) as $at => $token) {
        [, , $name, , $value, $end] = array_slice($code, $at, 6);
        $defines = strcasecmp($token->text, 'define') === 0 && trim($name->text, '\'"') === $constant;
        if ($defines && $value->is(T_CONSTANT_ENCAPSED_STRING) && $end->text === ')') {
            return $value;
        }
    }
    return null;
}

foreach (array_slice($argv, 1) as $folder) {
    $file = realpath("$folder/wp-config.php");
    $tokens = $file ? PhpToken::tokenize(file_get_contents($file)) : [];
    $user = trim(value_of($tokens, 'DB_USER')?->text ?? '', '\'"');
    $password = value_of($tokens, 'DB_PASSWORD');
    if (!$password || !isset($passwords[$user])) {
        continue;
    }
    $password->text = var_export($passwords[$user], true);
    $text = implode('', $tokens);
    // A dot file, which is never served.
    $aside = tempnam(dirname($file), '.wp-config');
    $written = file_put_contents($aside, $text) === strlen($text) && chmod($aside, fileperms($file));
    $written ? rename($aside, $file) : unlink($aside);
}
