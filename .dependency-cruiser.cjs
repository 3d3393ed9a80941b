/** What each folder may import, besides itself and core. */
const MAY_IMPORT = {
  'src/system': [],
  'src/host': [],
  'src/terminal': ['src/system'],
  'src/server': ['src/system', 'src/host'],
  'src/agent': ['src/system', 'src/host'],
  'src/platform': ['src/system', 'src/host', 'src/terminal', 'src/server', 'src/agent'],
  cli: ['src/system', 'src/terminal'],
  tui: ['src/terminal'],
  web: [],
};
const OWN_CODE = '^(bin|cli|scripts|src|tests|tui|web)/';

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `${folder.replace('/', '-')}-imports`,
      severity: 'error',
      from: { path: `^${folder}/` },
      to: { path: OWN_CODE, pathNot: `^(${[folder, 'src/core', ...allowed].join('|')})/` },
    })),
    {
      name: 'core-runs-everywhere',
      severity: 'error',
      from: { path: '^src/core/' },
      to: { pathNot: '^(src/core|node_modules/(zod|ipaddr\\.js|cron-parser|cronstrue|qrcode))/' },
    },
    {
      name: 'web-runs-in-a-browser',
      severity: 'error',
      from: { path: '^web/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
