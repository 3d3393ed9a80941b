export type Phase = 'starting' | 'running' | 'stopping';

/** Holds the API's requests while the server starts, unless it waits for its database. */
export class Readiness {
  phase: Phase = 'starting';
  private obstacle?: Error;
  private settle = (): void => undefined;
  private readonly settled = new Promise<void>((resolve) => (this.settle = resolve));

  async admit(): Promise<void> {
    await this.settled;
    if (this.obstacle) throw this.obstacle;
  }

  refuse(obstacle: Error): void {
    this.obstacle = obstacle;
    this.settle();
  }

  open(): void {
    this.phase = 'running';
    this.obstacle = undefined;
    this.settle();
  }
}
