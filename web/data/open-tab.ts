/** A browser that allows no new tab this long after the click goes there in this one. */
export function openTab(url: string): void {
  const tab = window.open(url);
  if (tab) tab.opener = null;
  else window.location.assign(url);
}
