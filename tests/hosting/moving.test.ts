import { beforeAll, expect, it } from 'vitest';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

const platform = usePlatform();
let blog;

/** Runs PHP within the site's WordPress. */
const wordpress = (site, code) =>
  platform.shell(site, 'php', `<?php require 'wp-load.php'; ${code}`);

beforeAll(async () => {
  blog = await platform.createSite({ wordpress: true });
  await platform.writeFile(blog, 'wp-content/uploads/café 🙂.txt', 'an upload');
  await wordpress(
    blog,
    `$link = home_url('/wp-content/uploads/a.png');
     wp_insert_post(['post_title' => 'Moved 🙂', 'post_content' => "<a href='$link'>a</a>", 'post_status' => 'publish']);
     update_option('widget', ['title' => 'Café 🙂', 'url' => $link, 'path' => ABSPATH . 'wp-content/x']);`,
  );
});

it("makes a domain primary, and WordPress's address with it", async () => {
  await platform.json(`domains add blog.example.com --site ${blog.id} --ssl self-signed`);
  await platform.json(`cache mode all --site ${blog.id}`);
  const url = platform.address('blog.example.com', 'https');
  const front = () => visit(`${url}/moved-%f0%9f%99%82/`, { rejectUnauthorized: false });
  expect((await front()).text).toContain(blog.hostname);
  expect((await front()).cache).toBe('HIT');

  await platform.json(`redirects set --to http://${blog.hostname} --site ${blog.id}`);
  const looping = await platform.panel('sites make-primary blog.example.com --yes');
  expect(looping.stderr).toContain('Change or delete that redirect first');
  await platform.json(`redirects clear --site ${blog.id}`);

  // A wp-config.php that cannot be written fails the job after the database has been rewritten.
  await platform.shell(
    blog,
    `sed -i "2i define('CDN', '${blog.internalUrl}');" wp-config.php; chmod a-w .`,
  );
  const failed = await platform.panel('sites make-primary blog.example.com --yes');
  expect(failed.stderr).toContain('cannot be written. The database is as it was.');
  expect(await wordpress(blog, 'echo home_url();')).toBe(blog.internalUrl);
  await platform.shell(blog, 'chmod u+w .');

  expect(await platform.json('sites make-primary blog.example.com --yes')).toMatchObject({
    primaryDomain: 'blog.example.com',
    primaryUrl: url,
  });
  expect(await wordpress(blog, `echo CDN, ' ', get_option('widget')['url'];`)).toBe(
    `${url} ${url}/wp-content/uploads/a.png`,
  );
  const page = (await front()).text;
  expect(page).toContain('Moved');
  expect(page).not.toContain(blog.hostname);
  const domains = await platform.json(`domains list --site ${blog.id}`);
  expect(domains.filter(({ isPrimary }) => isPrimary)).toMatchObject([
    { name: 'blog.example.com' },
  ]);
  const deletion = await platform.panel(
    'domains delete blog.example.com --confirm blog.example.com',
  );
  expect(deletion.stderr).toContain('Make another domain primary first');
});
