import { describe, expect, it } from 'vitest';
import { settingsOf } from '../../../src/agent/limits/controllers.ts';
import { ownGroups } from '../../../src/agent/limits/hierarchies.ts';
import { parseMounts } from '../../../src/agent/limits/mounts.ts';
import { hardLimit, mountWithQuotas } from '../../../src/agent/limits/quotas.ts';

const ALL = ['memory', 'cpu', 'pids'];

describe('our own cgroups', () => {
  const unified = parseMounts(
    '35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate\n',
  );

  it.each(['', '/panel-agent'])("on v2 are a service's, from its leaf %j too", (leaf) => {
    expect(ownGroups(`0::/system.slice/panel.service${leaf}\n`, unified)).toEqual([
      { version: 2, controllers: ALL, folder: '/sys/fs/cgroup/system.slice/panel.service' },
    ]);
  });

  it("on v1 are found where controllers share a tree, and where only a container's part is mounted", () => {
    const mounts =
      parseMounts(`1 0 0:1 /docker/a /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct
2 0 0:2 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset
3 0 0:3 /docker/ab /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
`);
    const membership = '3:memory:/docker/abc\n2:cpuset:/\n1:cpu,cpuacct:/docker/a/panel\n';
    expect(ownGroups(membership, mounts)).toEqual([
      { version: 1, controllers: ['cpu'], folder: '/sys/fs/cgroup/cpu,cpuacct/panel' },
    ]);
  });
});

it.each([
  [{ memory: 256, cpu: 150, processes: 64 }, 18, [268_435_456, 0, '150000 100000', 100, 64]],
  [{ memory: -1, cpu: -1, processes: -1 }, -19, ['max', 'max', 'max 100000', 10_000, 'max']],
])('v2 is told %j at nice %i in its own words', (limits, nice, values) => {
  const files = ['memory.max', 'memory.swap.max', 'cpu.max', 'cpu.weight', 'pids.max'];
  expect(
    settingsOf({ limits, php: { workers: { nice } } }, { version: 2, controllers: ALL }),
  ).toMatchObject(files.map((file, index) => ({ file, value: values[index] })));
});

it('quotas are used only where the nearest mount enforces them', () => {
  const mounts = parseMounts(`2 1 8:2 / /srv/my\\040sites rw shared:2 - xfs /dev/sdb rw,prjquota
1 0 8:1 / / rw - ext4 /dev/sda rw
3 2 8:3 / /srv/my\\040sites/counted rw - xfs /dev/sdc rw,pqnoenforce
`);
  const paths = ['/srv/my sites/cust', '/srv/my sites/counted/cust', '/srv/my sites2'];
  expect(paths.map((path) => mountWithQuotas(mounts, path)?.path)).toEqual([
    '/srv/my sites',
    undefined,
    undefined,
  ]);
});

it('a quota leaves a margin above the allowance', () => {
  expect([0, 1024, 10_240, -1].map((storage) => hardLimit(storage) / 1024)).toEqual([
    512, 1536, 12_288, 0,
  ]);
});
