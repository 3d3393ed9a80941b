function plan(
  name: string,
  price: number,
  [sites, storage, dynamicRequests, phpMemoryLimit, backupDays]: number[],
  [siteMemory, siteCpu, siteProcesses, databaseConnections]: number[],
): Record<string, unknown> {
  return {
    ...{ id: name.toLowerCase(), name, price, trialDays: price > 0 ? 14 : 0 },
    ...{ sites, storage, dynamicRequests, phpMemoryLimit, backupDays },
    ...{ siteMemory, siteCpu, siteProcesses, databaseConnections },
  };
}

export const DEFAULT_PLANS = [
  plan('Free', 0, [3, 1024, 0.1, 256, 7], [1536, 100, 128, 64]),
  plan('Pro', 2900, [10, 10240, 1, 256, 14], [2048, 200, 256, 64]),
  plan('Business', 9900, [25, 51200, 5, 512, 30], [4096, 400, 512, 128]),
  plan('Scale', 29900, [100, 204800, 20, 1024, 60], [8192, 800, 1024, 128]),
  { ...plan('Enterprise', 99900, [-1, -1, -1, 2048, 90], [-1, -1, -1, -1]), dedicated: true },
];
