import { webPaths } from '../../core/rules/web-paths.ts';
import { changeForGood } from '../desired/changes.ts';
import { mailAlert } from '../mail/outbox.ts';
import { firewallDomainIds } from '../security/addons.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import { getSite } from '../sites/queries.ts';
import { firewallModes, setFirewallMode } from './modes.ts';

/**
 * A firewall that came on while its machine was away may turn out not to run there. The agent would
 * then refuse this and every later spec of the site, so the mode becomes `off` and the owner is told.
 * A domain that the machine guards already is left as it is, and so stays closed.
 */
export async function standDownFirewalls(services: Services, siteId: number): Promise<void> {
  if ((await firewallDomainIds(services.db, siteId)).length === 0) return;
  const site = await getSite(services.db, siteId);
  const agent = agentFor(services, { id: site.server_id });
  const { problem, guarded } = await agent.call('firewallProblem', { siteId });
  if (problem === null || guarded === undefined) return;
  const waiting = (await firewallModes(services.db, siteId)).filter(
    ({ domain, firewallMode }) => firewallMode !== 'off' && !guarded.includes(domain),
  );
  if (waiting.length === 0) return;

  await changeForGood(services, async (db) => {
    for (const { id } of waiting)
      await setFirewallMode({ ...services, db }, { site_id: siteId, domain_id: id }, 'off');
    await mailAlert(
      { ...services, db },
      { ...site, site_id: siteId },
      {
        subject: `The firewall of ${site.title} could not be turned on`,
        paragraphs: [
          `It is off for ${waiting.map(({ domain }) => domain).join(', ')}. ${problem}`,
          'You still have the add-on. Choose a mode again once that is mended, or cancel the add-on and ask support for credit.',
        ],
        path: webPaths.siteFirewall(site.bolt_id, siteId),
      },
    );
    return [siteId];
  });
}
