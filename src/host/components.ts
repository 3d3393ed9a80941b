import * as z from 'zod';
import { printable } from '../core/rules/text.ts';
import { COMPONENT_TYPES, UPDATE_OUTCOMES } from '../core/rules/vulnerabilities.ts';
import { recordId } from './specs.ts';

export const MOST_COMPONENTS = 2000;

/** A site wrote it, so it may hold anything. */
const header = z
  .string()
  .max(2000)
  .overwrite((text) => printable(text).trim());

const component = z.object({
  type: z.enum(COMPONENT_TYPES),
  slug: header,
  /** Its folder or single file, from the web root. */
  path: header,
  /** The file in that folder that has its header. Empty for a single file. */
  file: header,
  name: header,
  version: header,
  updateUri: header,
  /** The folder of the WordPress that it belongs to, and that one's version. */
  core: header,
  coreVersion: header,
  /** What would undo an update, or be undone by it. */
  keptBy: z.enum(['git', 'composer', 'link']).nullable(),
});

export const inventory = z.object({
  components: z.array(component).max(MOST_COMPONENTS),
  /** What could not be checked, as sentences. */
  gaps: z.array(header),
  /** The paths that could not be read. */
  unread: z.array(header),
});

const NAME = '(?!\\.\\.?(/|$))[\\w.@+ -]+';
export const plainPath = z.string().regex(new RegExp(`^(\\.|${NAME}(/${NAME})*)$`));
export const releaseVersion = z.string().regex(/^\w[\w.+-]{0,63}$/);

const site = z.object({ siteId: recordId });
const update = site.extend({ key: z.uuid() });

export const componentOperations = {
  readComponents: { input: site, output: inventory.extend({ phpVersion: z.string() }) },
  /** Does nothing if this key's update stands already. With any outcome but `updated`, the files are as they were. */
  updateComponent: {
    input: update.extend({
      component: component.extend({ path: plainPath, core: plainPath }),
      release: z.object({ version: releaseVersion, url: z.url({ protocol: /^https?$/ }) }),
    }),
    output: z.object({ outcome: z.enum(UPDATE_OUTCOMES), reason: z.string().nullable() }),
  },
  /** For a job that has failed or was canceled. Answers once an update that was broken off has been undone. */
  endUpdate: { input: update, output: z.object({ applied: z.boolean() }) },
};

export type Component = z.output<typeof component>;
export type Inventory = z.output<typeof inventory>;
