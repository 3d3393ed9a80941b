import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith } from './folders.ts';

export const OLD_DUMP = `-- MySQL dump 10.13
CREATE TABLE \`shop7_options\` (option_name varchar(99), option_value longtext);
INSERT INTO \`shop7_options\` VALUES ('home', 'https://old.test'), ('siteurl', 'https://old.test'),
  ('paths', 'a:2:{i:0;s:33:"/home/me/public_html/wp-content/a";i:1;s:21:"http://www.old.test/b";}');
-- Dump completed
`;

/** As much of a WordPress as an import looks at, below `folder`. Its front page prints its options. */
export function smallWordpress(folder = '', more = {}) {
  const files = {
    'index.php': `<?php require __DIR__ . '/wp-config.php';
      $rows = (new mysqli(DB_HOST, DB_USER, DB_PASSWORD, DB_NAME))->query('SELECT * FROM shop7_options');
      $options = array_column($rows->fetch_all(), 1, 0);
      echo json_encode([$options['home'], ...unserialize($options['paths'])]);`,
    'wp-config.php': `<?php define('DB_NAME', 'me_wp'); define('DB_HOST', 'db.old.test'); $table_prefix = 'shop7_';`,
    'wp-settings.php': '<?php',
    'wp-includes/version.php': '<?php',
    'wp-content/index.php': '<?php',
    ...more,
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [join(folder, name), text]),
  );
}

/** A folder of these files, or the archive `$0` that a shell script makes in it. */
export function packed(platform, files, script) {
  const folder = folderWith(platform.folder, files);
  if (!script) return folder;
  execFileSync('sh', ['-ec', script, `${folder}.archive`], { cwd: folder });
  return `${folder}.archive`;
}

/** A shell line that zips the folder with PHP, as Windows does: no modes, and backslashes. */
export const WINDOWS_ZIP = `php -r '$zip = new ZipArchive(); $zip->open($argv[1], ZipArchive::CREATE);
  foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator(".", FilesystemIterator::SKIP_DOTS)) as $file) {
    $zip->addFile($file, $name = strtr(substr($file, 2), "/", chr(92)));
    $zip->setExternalAttributesName($name, ZipArchive::OPSYS_DOS, 0);
    if (getenv("SECRET")) $zip->setEncryptionName($name, ZipArchive::EM_AES_256, "secret");
  }' "$0"`;
