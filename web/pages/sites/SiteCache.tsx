import type { ReactNode } from 'react';
import {
  devModeNotice,
  endDevMode,
  purgeEverything,
  purgePages,
  purgeTags,
  setCacheMode,
  startDevMode,
} from '../../../src/core/actions/cache.ts';
import { setCloudflareLock } from '../../../src/core/actions/cdn.ts';
import { optimizeWordpress } from '../../../src/core/actions/wordpress.ts';
import { DEV_MODE_HOURS } from '../../../src/core/rules/cache.ts';
import { cacheView } from '../../../src/core/views/speed.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ActionSwitch } from './ActionSwitch.tsx';

export function SiteCache(): ReactNode {
  const site = useSite();
  return (
    <Page title={cacheView.title} purpose={cacheView.purpose}>
      <Notice>{site.notice}</Notice>
      <Notice>{devModeNotice(site)}</Notice>
      <Card title="What is cached" description="Changing the mode also empties the cache.">
        <ActionForm action={setCacheMode} row={site} />
      </Card>
      <Card
        title="Dev mode"
        description={`Turns caching off while you work. It ends by itself after ${DEV_MODE_HOURS} hours.`}
        aside={
          <ActionSwitch
            label="Dev mode"
            site={site}
            isOn={site.devMode}
            turnOn={startDevMode}
            turnOff={endDevMode}
          />
        }
      />
      <Card
        title="Purge the cache"
        description="Do this when visitors should see a change at once."
        aside={
          <ButtonRow>
            <ActionButton action={purgePages} row={site} />
            <ActionButton action={purgeEverything} row={site} />
          </ButtonRow>
        }
      >
        <ActionForm action={purgeTags} row={site} />
      </Card>
      <Card
        title="WordPress"
        description="Caches full pages, adds a plug-in that purges them when they change, and moves wp-cron to a cronjob."
        aside={<ActionButton action={optimizeWordpress} row={site} />}
      />
      <Card
        title="Proxy lock"
        description="For a site behind Cloudflare: its own domains then refuse anyone who goes around it."
      >
        <ActionForm action={setCloudflareLock} row={site} />
      </Card>
    </Page>
  );
}
