export function runTui(name?: string): Promise<number> {
  return Promise.resolve(name ? 1 : 1);
}
