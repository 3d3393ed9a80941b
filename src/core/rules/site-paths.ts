export const SITES_ROOT = '/cust/0';

export interface SitePaths {
  readonly root: string;
  readonly home: string;
  readonly site: string;
  readonly webRoot: string;
  readonly logs: string;

  readonly temp: string;
  /** The clone, the releases and their shared paths. */
  readonly deploy: string;
}

/** Host names cannot hold an underscore, and existing clients expect one in folder names. */
export function folderName(internalName: string): string {
  return internalName.replace('-', '_');
}

/** `bolt/site`: the site's place below the sites root, and its key at the edge. */
export function siteKey(boltName: string, siteName: string): string {
  return `${folderName(boltName)}/${folderName(siteName)}`;
}

/** A site's folders as the site itself sees them. */
export function sitePaths(key: string): SitePaths {
  const root = `${SITES_ROOT}/${key}`;
  return {
    root,
    home: `${root}/home`,
    site: `${root}/site`,
    webRoot: `${root}/site/public`,
    logs: `${root}/logs`,

    temp: `${root}/tmp`,
    deploy: `${root}/deploy`,
  };
}

/** A legacy site's other name for its `site` folder. */
export function legacyFolder(key: string): string {
  return `/kunder/${key}`;
}

/** The web root as the site's owner is told it. */
export function shownWebRoot(key: string, isLegacy: boolean | undefined): string {
  return isLegacy ? `${legacyFolder(key)}/public` : sitePaths(key).webRoot;
}
