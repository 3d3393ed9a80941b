import type { AgentSettings } from '../settings.ts';

export interface Problem {
  readonly problem: string;
  readonly fix: string;
}

export interface Check<Settings = AgentSettings> {
  readonly name: string;
  /** Sites can be hosted in spite of its problem. */
  readonly advisory?: true;
  /** Gives the problem, or else what it found. */
  run(settings: Settings): Promise<Problem | string> | Problem | string;
}

export function remedyText({ problem, fix }: Problem): string {
  return `${problem} ${fix}`;
}
