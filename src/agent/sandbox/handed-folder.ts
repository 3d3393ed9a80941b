/** Where the site sees the files that we hand it. */
export const HANDED_FOLDER = '/etc/panel';
