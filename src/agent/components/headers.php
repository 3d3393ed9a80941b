<?php
// Reads what WordPress, a plugin or a theme says of itself. The files are only ever read as text.

const HEADER_BYTES = 8192;
const LONGEST_VALUE = 200;

/** Null for what is unreadable or no plain file, such as a pipe, which would never end. */
function start_of(string $file): ?string
{
    $text = is_file($file) ? @file_get_contents($file, length: HEADER_BYTES) : false;
    return $text === false ? null : strtr($text, "\r", "\n");
}

/** By the rules of WordPress's get_file_data. */
function header_in(string $text, string $name): string
{
    preg_match('/^(?:[ \t]*<\?php)?[ \t\/*#@]*' . $name . ':(.*)$/mi', $text, $found);
    return substr(trim(preg_split('/\*\/|\?>/', empty($found[1]) ? '' : $found[1])[0]), 0, LONGEST_VALUE);
}

function variable_in(string $text, string $name): string
{
    preg_match('/^(?:<\?php)?[ \t]*\$' . $name . '\s*=\s*[\'"]([^\'"\n]*)[\'"]/m', $text, $found);
    return substr($found[1] ?? '', 0, LONGEST_VALUE);
}

/** Null if the file cannot be read. The name is empty if it has no header. */
function headers_of(string $type, string $file): ?array
{
    $text = start_of($file);
    if ($text === null) {
        return null;
    }
    $isCore = $type === 'core';
    return [
        'name' => $isCore ? 'WordPress' : header_in($text, $type === 'theme' ? 'Theme Name' : 'Plugin Name'),
        'version' => $isCore ? variable_in($text, 'wp_version') : header_in($text, 'Version'),
        'requiresPhp' => $isCore ? variable_in($text, 'required_php_version') : header_in($text, 'Requires PHP'),
        'requiresWordpress' => header_in($text, 'Requires at least'),
        'updateUri' => header_in($text, 'Update URI'),
    ];
}

function answer(mixed $value): void
{
    echo json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
}
