<?php
// unzip garbles the names in a zip from Windows, which it takes for a DOS code page even if they are
// UTF-8. So they are written again as from Unix. If the zip is damaged, unzip says so.

$zip = new ZipArchive();
$zip->open($argv[1]) === true or exit;
for ($at = 0; $at < $zip->count(); $at++) {
    // unzip would pass over these files with no more than a warning. It knows stored, deflate and bzip2.
    ['encryption_method' => $encryption, 'comp_method' => $compression] = $zip->statIndex($at);
    if ($encryption !== ZipArchive::EM_NONE || !in_array($compression, [0, 8, 9, 12], true)) {
        $zip->unchangeAll();
        fwrite(STDERR, $encryption ? 'The zip has a password. Pack it without one.' : 'The zip uses a rare compression. Pack it with Deflate.');
        exit(1);
    }
    $name = strtr($zip->getNameIndex($at), '\\', '/');
    $zip->getExternalAttributesIndex($at, $system, $attributes);
    if ($system !== ZipArchive::OPSYS_UNIX && preg_match('/[^ -~]/', $name)) {
        $mode = str_ends_with($name, '/') ? 0o40755 : 0o100644;
        $zip->setExternalAttributesIndex($at, ZipArchive::OPSYS_UNIX, $mode << 16);
        // By way of another name, since a rename to the same one is passed over.
        $zip->renameIndex($at, "-$name") && $zip->renameIndex($at, $name);
    }
}
$zip->close();
