import { describe, expect, it } from 'vitest';
import { useCluster } from '../support/cluster.ts';

const cluster = useCluster({ PANEL_ALERT_SECONDS: '1' });
const sites = {};

describe('placement', () => {
  it('puts Bolts in two locations on the right machines, which serve them', async () => {
    const [north, south] = cluster.machines;
    for (const { location } of cluster.machines)
      sites[location] = await cluster.panel.createSite({
        location,
        files: { 'index.php': `<?php echo '${location} ', $_SERVER['SERVER_NAME'];` },
      });
    for (const [machine, other] of [
      [north, south],
      [south, north],
    ]) {
      const site = sites[machine.location];
      const name = `${site.internalName}.s${machine.id}.localhost`;
      expect((await machine.visit(`http://${name}:8080`)).text).toBe(`${machine.location} ${name}`);
      expect((await other.visit(`http://${name}:8080`)).status).toBe(404);
    }
    expect(cluster.loggedErrors()).toEqual([]);
  });
});
