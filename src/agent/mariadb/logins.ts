import type { DatabaseSpec, SiteSpec } from '../../host/specs.ts';

/** With these, a site's code and its `mariadb` reach the databases that are connected to it. */
export function loginFiles({ databases }: SiteSpec): Record<string, string> {
  const groups = (suffix: string, { name, password }: DatabaseSpec): string =>
    `[client${suffix}]\nuser=${name}\npassword="${password.replace(/[\\"]/g, '\\$&')}"\n[mysql${suffix}]\ndatabase=${name}\n`;
  const logins = databases.map(({ name, password }) => ({
    host: 'localhost',
    name,
    user: name,
    password,
  }));
  return {
    'my.cnf': [
      ...databases.slice(0, 1).map((first) => groups('', first)),
      ...databases.map((each) => groups(`_${each.name}`, each)),
    ].join(''),
    'databases.json': `${JSON.stringify(logins, null, 2)}\n`,
  };
}
