import { getDomain } from 'tldts';

/** The part that someone registers, by the public suffix list. A suffix such as co.uk has none. */
export function registrableDomain(name: string): string | null {
  return getDomain(name, { allowPrivateDomains: true, extractHostname: false });
}

export function isApex(name: string): boolean {
  return registrableDomain(name) === name;
}

/** The domain, and its www where that is wanted and makes sense. */
export function namesFor(name: string, www: boolean): string[] {
  return www && isApex(name) && !name.startsWith('www.') ? [name, `www.${name}`] : [name];
}

/** The name and those above it, as far as the registered one. */
export function lineageOf(name: string): string[] {
  const apex = registrableDomain(name);
  return apex === null || apex === name
    ? [name]
    : [name, ...lineageOf(name.replace(/^[^.]+\./, ''))];
}
