/** A location's id may end in a country code, as `oslo-no` does. */
function countryOf(location: string): string | undefined {
  return /-([a-z]{2})$/i.exec(location)?.[1]?.toUpperCase();
}

export function countryFlag(location: string): string | undefined {
  const regionalIndicator = (letter: string): string =>
    String.fromCodePoint(0x1f1e6 + letter.charCodeAt(0) - 'A'.charCodeAt(0));
  return countryOf(location)?.replace(/[A-Z]/g, regionalIndicator);
}
