import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

/** For a state that no operation brings about. */
export async function runSql({ databaseUrl }, statements) {
  const client = new pg.Client({ connectionString: databaseUrl });
  await client.connect();
  await client.query(statements).finally(() => client.end());
}

/** Stores a comment and an upload through WordPress, sends a mail, and only then says so. */
export const WRITE_PHP = `<?php
require 'wp-load.php';
$key = $_POST['key'];
if (isset($_POST['slow'])) {
  touch('../entered');
  while (!file_exists('../go')) { usleep(50000); clearstatcache(); }
}
$isStored = wp_insert_comment(['comment_post_ID' => 1, 'comment_content' => $key])
  && !wp_upload_bits("$key.txt", null, $key)['error']
  && mail('ann@example.org', $key, 'Text');
echo $isStored ? 'stored' : 'lost';`;

export const VISITOR_PHP = `<?php echo "$_SERVER[REMOTE_ADDR] $_SERVER[REQUEST_SCHEME] $_SERVER[SERVER_PORT]", $_SERVER['HTTP_X_PANEL_FORWARD'] ?? '';`;

export const ODD_FILES = String.raw`
mkdir -p ~/odd/empty ~/odd/closed && cd ~/odd
echo a > "$(printf 'line\nbreak')"; echo b > "$(printf 'latin \351')"; echo c > './-rf *'
echo d > unreadable; echo e > closed/inside; chmod 0 unreadable; chmod 500 closed
echo f > run; chmod 751 run; ln run hard; ln -s /etc/passwd outside; ln -s gone dangling
echo old > same-size; touch -d @499162500 same-size; echo g > doomed`;

/** Names, kinds, modes, times, links and contents. */
export const LIST_FILES = String.raw`cd ~/odd
find . -printf '%p %y %m %T@ %n %l\n' | LC_ALL=C sort | od -c | md5sum
find . -type f -readable -exec cat {} + | sort`;

export const ODD_TABLES = `SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
CREATE SEQUENCE numbers;
CREATE TABLE kinds (id INT AUTO_INCREMENT PRIMARY KEY, f FLOAT, d DOUBLE, m DECIMAL(30,10), b BLOB,
  l VARCHAR(9) CHARSET latin1, u VARCHAR(9) CHARSET utf16, t TEXT, e ENUM('x','ø'), bits BIT(9), j JSON,
  at TIMESTAMP(6) NULL, day DATE, g POINT, ip INET6, n INT DEFAULT NEXTVAL(numbers), twice INT AS (id * 2));
INSERT INTO kinds (id, f, d, m, b, l, u, t, e, bits, j, at, day, g, ip) VALUES
  (0, 59.913868, 0.1e0 + 0.2e0, 1.5, x'00ff275c', 'blå', '乎', '🙂''\\\\', 'ø', b'100000001', '{"a":1}',
   '2020-01-02 03:04:05.678901', '0000-00-00', POINT(1, 2), '::1');
INSERT INTO kinds (id) VALUES (-5000), (-1), (90);
DELETE FROM kinds WHERE id = 90;
CREATE TABLE \`a.b \`\`c\` (v TEXT) ENGINE=MyISAM;
INSERT INTO \`a.b \`\`c\` VALUES ('same'), ('same'), (''), (NULL);
CREATE TABLE history (v INT) WITH SYSTEM VERSIONING;
INSERT INTO history VALUES (1);
UPDATE history SET v = 2;
CREATE TABLE big (id BIGINT PRIMARY KEY, v CHAR(128), kind INT, FOREIGN KEY (kind) REFERENCES kinds (id));
INSERT INTO big SELECT seq, SHA2(seq, 512), 0 FROM seq_1_to_20000;
CREATE FUNCTION plus(a INT) RETURNS INT DETERMINISTIC RETURN a + 1;
CREATE VIEW shown AS SELECT plus(id) AS next FROM kinds;
CREATE TRIGGER marked BEFORE INSERT ON big FOR EACH ROW SET NEW.v = 'marked';
CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DO DO 1;`;

export const LIST_TABLES = `SELECT id, CAST(f AS DOUBLE), d, m, HEX(b), l, u, t, e, HEX(bits), j, at, day, ST_AsText(g), ip, n, twice FROM kinds;
SELECT * FROM \`a.b \`\`c\`;
SELECT v, row_start, row_end FROM history FOR SYSTEM_TIME ALL ORDER BY v;
SELECT next_not_cached_value FROM numbers;
SELECT * FROM shown ORDER BY 1;
CHECKSUM TABLE big;
SHOW CREATE TABLE kinds;
SHOW CREATE TABLE big;
SELECT action_statement FROM information_schema.triggers;
SELECT event_name FROM information_schema.events;`;

export function postTo(machine, site, body) {
  return machine.visit(`${site.internalUrl}/write.php`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body,
  });
}

/** Writes through one machine's edge, as visitors whose DNS never changes, until `stop`. */
export function keepWriting(machine, site, prefix) {
  const [stored, failed] = [[], []];
  let [count, isStopped] = [0, false];
  const write = async () => {
    while (!isStopped) {
      const key = `${prefix}${++count}`;
      const { status, text } = await postTo(machine, site, `key=${key}`).catch((error) => ({
        text: error.message,
      }));
      if (text === 'stored') stored.push(key);
      else failed.push(`${key}: ${status} ${text.slice(0, 200)}`);
      await sleep(100);
    }
  };
  const writers = [write(), write()];
  const stop = async () => {
    isStopped = true;
    await Promise.all(writers);
    return { stored: stored.sort(), failed };
  };
  return { stored, stop };
}
