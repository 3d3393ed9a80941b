import { allActions } from '../../src/core/actions/registry.ts';
import { useBrowser } from '../support/browser.ts';
import { IS_LONG } from '../support/long.ts';
import { throughWeb } from './drivers.ts';
import { testActions } from './suite.ts';

const SHARED = import.meta.glob('../../src/core/{actions,views}/*.ts', { eager: true });
const WEB = import.meta.glob('../../web/**/*.tsx', {
  eager: true,
  query: '?raw',
  import: 'default',
});

/** The actions that a value is or holds: an action, a list of them, or a view. */
function actionsIn(value) {
  if (Array.isArray(value)) return value.flatMap(actionsIn);
  return allActions.includes(value) ? [value] : value?.actions ? actionsIn(value.actions) : [];
}

/** Those that a page imports, by themselves or in a view's menu. */
function boundActions() {
  const imports = Object.values(WEB).flatMap((source) => [
    ...source.matchAll(/^import \{([^}]+)\} from '[./]+\/(src\/core\/[^']+)'/gm),
  ]);
  return imports.flatMap(([, names, path]) =>
    names.split(',').flatMap((name) => actionsIn(SHARED[`../../${path}`]?.[name.trim()])),
  );
}

const areaOf = ({ id }) => id.split('.')[0];

/** Actions of one shape are drawn by the same code. */
function shapeOf({ fields, confirm, consult, operation }) {
  const kinds = [...new Set(fields.map(({ kind }) => kind))].sort();
  return JSON.stringify([kinds, Boolean(confirm), Boolean(consult), operation.danger]);
}

const isFirstOfIts = (kindOf, action) =>
  allActions.find((other) => kindOf(other) === kindOf(action)) === action;

const bound = boundActions();
const mustRun = (action) =>
  !bound.includes(action) || isFirstOfIts(areaOf, action) || isFirstOfIts(shapeOf, action);

testActions(IS_LONG ? allActions : allActions.filter(mustRun), throughWeb, {
  newPage: useBrowser(),
});
