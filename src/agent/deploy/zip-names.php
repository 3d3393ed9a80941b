<?php
// unzip garbles the names in a zip from Windows, which it takes for a DOS code page even if they are
// UTF-8. So they are written again as from Unix. If the zip is damaged, unzip says so.

$zip = new ZipArchive();
$zip->open($argv[1]) === true or exit;
for ($at = 0; $at < $zip->count(); $at++) {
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
