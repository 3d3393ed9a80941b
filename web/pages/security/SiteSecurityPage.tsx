import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { TabLinks } from '../../kit/Tabs.tsx';
import { useSite } from '../../layouts/scopes.tsx';

const TABS = [
  ['Overview', ''],
  ['Malware', '/malware'],
  ['Vulnerabilities', '/vulnerabilities'],
  ['Firewall', '/firewall'],
  ['Modules', '/modules'],
  ['Block lists', '/blocks'],
] as const;

interface Props {
  readonly title: string;
  readonly purpose: string;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** The frame of each of a site's security pages. */
export function SiteSecurityPage({ children, ...page }: Props): ReactNode {
  const site = useSite();
  const { pathname } = useLocation();
  const tabs = TABS.map(([label, part]) => {
    const to = webPaths.siteSecurity(site.boltId, site.id) + part;
    return {
      label,
      to,
      current: pathname === to || (part !== '' && pathname.startsWith(`${to}/`)),
    };
  });
  return (
    <Page {...page}>
      <TabLinks label="Security" tabs={tabs} />
      <Notice>{site.notice}</Notice>
      {children}
    </Page>
  );
}
