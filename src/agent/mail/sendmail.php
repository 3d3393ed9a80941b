<?php
// What mail() runs. It hands its arguments and the message to the agent, over this site's own socket.

// Never exit code 75, which PHP takes for success.
const UNAVAILABLE = 69;

function fail(string $reason): never
{
    fwrite(STDERR, "sendmail: $reason\n");
    exit(UNAVAILABLE);
}

/** The agent may be restarting. Only connecting is tried again, so no mail is handed over twice. */
function connect()
{
    for ($until = time() + PATIENCE; time() < $until; usleep(200000)) {
        if ($socket = @stream_socket_client('unix://' . dirname(__DIR__) . '/mail.sock')) {
            return $socket;
        }
    }
    fail('The hosting machine takes no mail just now.');
}

$args = array_slice($argv, 1);
// A program that asks to talk SMTP would wait for our greeting, and we for its message.
if (in_array('-bs', $args, true)) {
    fail('-bs is not supported. Use -t.');
}
// Read first, so that a slow writer does not hold up the site's other mail. One byte too many is enough to be refused.
$message = '';
while (!feof(STDIN)) {
    $piece = fread(STDIN, 65536);
    $message .= strlen($message) > LARGEST ? '' : $piece;
}

$socket = connect();
stream_set_timeout($socket, 300);
@fwrite($socket, json_encode(['args' => $args, 'size' => strlen($message)], JSON_INVALID_UTF8_SUBSTITUTE) . "\n$message");
stream_socket_shutdown($socket, STREAM_SHUT_WR);
$answer = json_decode((string) @fgets($socket), true);
if (!isset($answer['key'])) {
    fail($answer['refusal'] ?? 'The hosting machine did not take the mail.');
}
if (in_array('-v', $args, true)) {
    echo "{$answer['key']}\n";
}
