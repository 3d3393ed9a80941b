import type { ReactNode } from 'react';
import { QUIT_PROMPT } from '../../src/core/flows/flow.ts';
import { Menu } from '../kit/Menu.tsx';
import { useShell } from '../shell.ts';

interface QuitPromptProps {
  readonly runner: { quit(progress: 'save' | 'discard'): Promise<string> };
  onCancel(): void;
}

export function QuitPrompt({ runner, onCancel }: QuitPromptProps): ReactNode {
  const shell = useShell();
  const quit = (progress: 'save' | 'discard') => () =>
    void runner.quit(progress).then(
      (text) => {
        shell.dialog();
        shell.say({ text, tone: 'neutral' });
      },
      (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
    );
  const items = [
    { label: QUIT_PROMPT.save, run: quit('save') },
    { label: QUIT_PROMPT.discard, run: quit('discard') },
  ];
  return <Menu title={QUIT_PROMPT.question} items={items} onCancel={onCancel} />;
}
