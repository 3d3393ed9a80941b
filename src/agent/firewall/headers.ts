/** What the edge and the firewall tell each other. The edge drops any that a visitor sends. */
export const HEADER_PREFIX = 'X-Firewall-';

export const HEADERS = {
  mode: `${HEADER_PREFIX}Mode`,
  /** The ids of the rules that are allowed on this path, each between commas. */
  allowed: `${HEADER_PREFIX}Allowed`,
  /** The site's reverse proxy. */
  target: `${HEADER_PREFIX}Target`,
  /** The body is too large to be read. */
  large: `${HEADER_PREFIX}Large`,
  /** The request stands in for one whose body is not read. It goes no further than the verdict. */
  unread: `${HEADER_PREFIX}Unread`,
  /** `/` for a harmless request, and otherwise `/_ID_ID`. */
  verdict: `${HEADER_PREFIX}Verdict`,
} as const;

export function nginxVariable(header: string): string {
  return `$http_${header.toLowerCase().replaceAll('-', '_')}`;
}
