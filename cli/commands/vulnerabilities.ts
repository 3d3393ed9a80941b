import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import {
  checkVulnerabilities,
  disableAutoUpdate,
  enableAutoUpdate,
  feedSubject,
  fixVulnerability,
  protectionSubject,
  refreshFeed,
  updateVulnerable,
  vulnerabilitySubject,
} from '../../src/core/actions/vulnerabilities.ts';
import { vulnerabilitiesApi } from '../../src/core/api/vulnerabilities.ts';
import { creditText, feedText, protectionText } from '../../src/core/rules/vulnerabilities.ts';
import {
  componentsView,
  componentUpdatesView,
  feedView,
  protectionView,
  sourceFacts,
  vulnerabilitiesView,
  vulnerabilityHistoryView,
} from '../../src/core/views/vulnerabilities.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';
import { referenceTo, resolveTarget } from '../input/targets.ts';
import { tell, wantsData } from '../output/print.ts';

const GROUP = 'security vulnerabilities';

/** No list stands alone, since an empty one may only mean that nothing was checked. */
function withStatus(list: Command, takesSite = true): Command {
  return {
    ...list,
    async run(context) {
      await list.run(context);
      const { client } = await context.session();
      const { site, bolt } = context.given;
      const isOfSite =
        takesSite &&
        (bolt === undefined ? await referenceTo(context, siteSubject) : site) !== undefined;
      const status = isOfSite ? await resolveTarget(context, protectionSubject) : undefined;
      const feed = status?.feed ?? (await client.call(vulnerabilitiesApi.feedSummary, {}));
      tell(context.io, status ? protectionText(status, Date.now()) : feedText(feed, Date.now()));
      if (!wantsData(context))
        for (const credit of feed.credits) tell(context.io, creditText({ ...credit, license: '' }));
    },
  };
}

export const commands: Command[] = [
  {
    ...showCommand(`${GROUP} status`, protectionSubject, protectionView),
    summary: vulnerabilitiesApi.status.summary,
  },
  withStatus(
    listCommand({
      name: `${GROUP} list`,
      operation: vulnerabilitiesApi.list,
      view: vulnerabilitiesView,
      within: [boltSubject, siteSubject],
    }),
  ),
  withStatus(
    listCommand({
      name: `${GROUP} history`,
      operation: vulnerabilitiesApi.history,
      view: vulnerabilityHistoryView,
      of: siteSubject,
    }),
  ),
  withStatus(
    listCommand({
      name: `${GROUP} components`,
      operation: vulnerabilitiesApi.components,
      view: componentsView,
      of: siteSubject,
    }),
  ),
  listCommand({
    name: `${GROUP} updates`,
    operation: vulnerabilitiesApi.updates,
    view: componentUpdatesView,
    of: siteSubject,
  }),
  withStatus(
    listCommand({
      name: `${GROUP} sites`,
      operation: vulnerabilitiesApi.sites,
      view: { ...protectionView, sharedNotice: () => null },
      within: [boltSubject],
    }),
    false,
  ),
  {
    ...showCommand(
      `${GROUP} show`,
      vulnerabilitySubject,
      {
        ...vulnerabilitiesView,
        details: [vulnerabilitiesView.columns[0], ...(vulnerabilitiesView.details ?? [])],
      },
      sourceFacts,
    ),
    summary: vulnerabilitiesApi.show.summary,
    examples: [`panel ${GROUP} show 12 --site my-shop`],
  },
  { ...actionCommand(checkVulnerabilities), summary: vulnerabilitiesApi.check.summary },
  { ...actionCommand(updateVulnerable), summary: vulnerabilitiesApi.update.summary },
  {
    ...confirmedByYes(fixVulnerability),
    summary: vulnerabilitiesApi.fix.summary,
    examples: [`panel ${GROUP} fix 12 --site my-shop --yes`],
  },
  actionCommand(enableAutoUpdate),
  actionCommand(disableAutoUpdate),
  {
    ...showCommand('staff vulnerability-feed show', feedSubject, feedView, sourceFacts),
    summary: vulnerabilitiesApi.feed.summary,
  },
  { ...actionCommand(refreshFeed), examples: ['panel staff vulnerability-feed refresh'] },
];
