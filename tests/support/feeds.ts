export const CREDIT = {
  notice: 'Copyright Example Research',
  license: 'Copy it with this notice.',
  license_url: 'https://feed.example.com/licence',
};

/** A made-up record in Wordfence's format. It affects all versions before `fixedIn`, or all without one. */
export function advisory(
  slug,
  fixedIn,
  { type = 'plugin', score = 7.5, from = '*', ...more } = {},
) {
  const id = more.id ?? `${slug}-${fixedIn ?? 'all'}`;
  const range = {
    from_version: from,
    from_inclusive: true,
    to_version: fixedIn ?? '*',
    to_inclusive: !fixedIn,
  };
  return {
    id,
    title: `Made-up flaw in ${slug}`,
    software: [
      {
        type,
        name: slug,
        slug,
        affected_versions: { [`${from} - ${fixedIn}`]: range },
        patched: Boolean(fixedIn),
        patched_versions: fixedIn ? [fixedIn] : [],
      },
    ],
    informational: false,
    description: 'It exists only in tests.',
    references: [`https://feed.example.com/id/${id}`],
    cve: 'CVE-2099-0001',
    cvss: { vector: 'CVSS:3.1/AV:N', score, rating: 'High' },
    published: '2026-01-31 12:00:00',
    copyrights: { message: 'This record holds copyrighted material', example: CREDIT },
    ...more,
  };
}

export function feedOf(records) {
  return JSON.stringify(Object.fromEntries(records.map((record) => [record.id, record])));
}
