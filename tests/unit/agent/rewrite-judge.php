<?php
// `make SEED COUNT` prints pairs of serialized values that differ only in where the site is.
// `judge` takes [rewritten, expected] pairs on stdin, and prints those that unserialize tells apart.

enum Suit: string
{
    case Hearts = 'h';
}

class Widget
{
    public function __construct(public $open, protected $guarded, private $own) {}
}

class Packed implements Serializable
{
    public function __construct(public $inner = null) {}

    public function serialize()
    {
        return serialize($this->inner);
    }

    public function unserialize($data)
    {
        $this->inner = unserialize($data);
    }
}

const NOISE = [
    'Café 🙂', '";', 's:3:"', 's:1:\\"', '}', "a\0b", '\\', "\r\n", 'i:5;', '{"a":', '日本語', "it's", '',
    'https://example.com.au/a', 'http://example.community', 'https://example.com:8443/', 'me@example.com',
    'https://www.example.com', '/a/site_12/x', '/b/a/site_1', 'ftp://example.com',
];

function pick(array $choices)
{
    return $choices[mt_rand(0, count($choices) - 1)];
}

function words(bool $isMoved): string
{
    $text = '';
    for ($left = mt_rand(0, 4); $left > 0; $left--) {
        $scheme = pick(['http:', 'https:', '']);
        $url = $isMoved ? ($scheme ? 'https:' : '') . '//example.com.staging.test:8443/shop' : "$scheme//example.com";
        $path = $isMoved ? '/a/site_1/site_10' : '/a/site_1';
        $place = pick([$url, $path]) . pick(['', '/', '/é.png', '?a=1']);
        $text .= pick([pick(NOISE), $place, $place, urlencode($place)]) . ' ';
    }
    return $text;
}

function value(bool $isMoved, int $depth, bool $isJson = false)
{
    $inner = fn(?bool $inJson = null) => value($isMoved, $depth - 1, $inJson ?? $isJson);
    $flags = pick([0, JSON_UNESCAPED_SLASHES, JSON_UNESCAPED_UNICODE, JSON_HEX_QUOT | JSON_PRETTY_PRINT]);
    switch (mt_rand(0, $depth > 0 ? 11 : 2)) {
        case 0:
            return pick([null, true, -7, 0.1, Suit::Hearts, $isJson ? 'x' : "\xff\xfe\x80"]);
        case 1:
        case 2:
            return words($isMoved);
        case 3:
        case 4:
            return [$inner(), 'key ' . words($isMoved) => $inner(), 9 => $inner()];
        case 5:
            return new Widget($inner(), $inner(), $inner());
        case 6:
            return new Packed($inner());
        case 7:
            $shared = $inner();
            $object = (object) ['a' => $inner()];
            return [&$shared, &$shared, $object, $object];
        case 8:
        case 9:
            return serialize($inner());
        default:
            return json_encode([$inner(true)], $flags | JSON_THROW_ON_ERROR);
    }
}

if ($argv[1] === 'make') {
    $made = function (int $seed, bool $isMoved): string {
        mt_srand($seed);
        return base64_encode(serialize([value($isMoved, 4)]));
    };
    $seeds = range($argv[2], $argv[2] + $argv[3] - 1);
    exit(json_encode(array_map(fn($seed) => [$made($seed, false), $made($seed, true)], $seeds)));
}

$differing = [];
foreach (json_decode(stream_get_contents(STDIN)) as $at => $pair) {
    [$rewritten, $expected] = array_map(fn($text) => unserialize(base64_decode($text)), $pair);
    if (!is_array($rewritten) || serialize($rewritten) !== serialize($expected)) {
        $differing[] = $at;
    }
}
echo json_encode($differing);
