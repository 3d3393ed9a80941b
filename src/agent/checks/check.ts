import type { AgentSettings } from '../settings.ts';

export interface Problem {
  readonly problem: string;
  readonly fix: string;
}

export interface Check<Settings = AgentSettings> {
  readonly name: string;
  /** Gives the problem, or else what it found. */
  run(settings: Settings): Promise<Problem | string> | Problem | string;
}

export function remedyText({ problem, fix }: Problem): string {
  return `${problem} ${fix}`;
}
