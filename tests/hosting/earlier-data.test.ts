import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/folders.ts';
import { signIn } from '../support/people.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const FIXTURES = join(ROOT, 'tests/fixtures');
const VERSIONS = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));

it.each(VERSIONS)(
  'a data folder of version %s opens whole, serves and restores',
  async (version) => {
    const facts = JSON.parse(readFileSync(join(FIXTURES, version, 'facts.json'), 'utf8'));
    const platform = ownPlatform();
    const archive = join(FIXTURES, version, 'data.tar.xz');
    execFileSync('tar', ['-xpf', archive, '--numeric-owner', '-C', platform.folder]);
    await platform.serve();
    Object.assign(platform.env, { PANEL_URL: platform.url, PANEL_TOKEN: platform.admin.token });

    for (const [words, answer] of Object.entries(facts.answers)) {
      expect(answer, words).not.toEqual([]);
      expect(await platform.json(words), words).toMatchObject(answer);
    }
    expect((await signIn(platform.url, facts.customer)).user.account_email).toBe(
      facts.customer.email,
    );

    const page = () =>
      textAt(platform.address('shop.example.com', 'https'), { rejectUnauthorized: false });
    await expect.poll(page).toBe(facts.page);
    const [backup] = facts.answers['backups list --site 1'];
    await platform.json(`backups restore ${backup.id} --yes --skip-backup`);
    expect(await page()).toBe(facts.backedUp);
    expect(platform.loggedErrors()).toEqual([]);
  },
);
