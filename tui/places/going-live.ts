import { addDomain } from '../../src/core/actions/domains.ts';
import { goLive, openWpAdmin, putOnHold } from '../../src/core/actions/going-live.ts';
import { makePrimary } from '../../src/core/actions/primary-domain.ts';
import { domainsApi } from '../../src/core/api/domains.ts';
import { goingLiveApi, type Checklist } from '../../src/core/api/going-live.ts';
import { sitesApi, type Site } from '../../src/core/api/sites.ts';
import type { Client } from '../../src/core/client/client.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { holdNotice, STEP_LABELS } from '../../src/core/rules/going-live.ts';
import { checklistView, stepState } from '../../src/core/views/going-live.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import type { LabelledValue } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { domainsScreen } from './domains.ts';
import { opens } from './moves.ts';

/** Each check visits the site and asks DNS, which is too much for every refresh of a screen. */
const CHECK_PAUSE = 15 * SECOND;

type Checked = Site & { readonly checklist?: Checklist };

function stepLines({ checklist }: Checked): LabelledValue[] {
  if (!checklist) return [{ label: 'Steps', value: 'Checking…' }];
  return checklist.steps.map((step) => ({
    label: STEP_LABELS[step.name],
    value: `${stepState.text(step)}: ${step.detail}`,
    tone: stepState.tone?.(step),
  }));
}

function makePrimaryKey(shell: Shell, { id: siteId, checklist }: Checked): Binding[] {
  const domainId = checklist?.domain?.id;
  if (domainId === undefined) return [];
  const run = (): void =>
    void shell.client.call(domainsApi.show, { siteId, domainId }).then(
      (domain) => startAction(shell, makePrimary, domain),
      (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
    );
  return [{ keys: ['p'], label: 'make primary', run }];
}

export function goingLiveScreen(row: Site): Screen {
  let last: { site: string; at: number; checklist: Checklist } | undefined;
  const load = async (client: Client): Promise<Checked> => {
    const site = await client.call(sitesApi.show, { siteId: row.id });
    if (last?.site !== JSON.stringify(site) || Date.now() - last.at > CHECK_PAUSE)
      last = {
        site: JSON.stringify(site),
        checklist: await client.call(goingLiveApi.checklist, { siteId: row.id }),
        at: Date.now(),
      };
    return { ...site, checklist: last.checklist };
  };
  return detailScreen<Checked>({
    view: {
      ...sitesView,
      details: [],
      actions: [goLive, putOnHold, openWpAdmin, addDomain],
      notice: holdNotice,
    },
    row,
    aspect: checklistView.title,
    load,
    more: stepLines,
    keys: (shell, site) => [
      ...(site.onHold
        ? [{ keys: ['L'], label: 'go live', run: () => startAction(shell, goLive, site) }]
        : []),
      opens(shell, 'D', 'domains', () => domainsScreen(site.id)),
      ...makePrimaryKey(shell, site),
    ],
  });
}
