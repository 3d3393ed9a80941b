import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { PANEL } from './commands.ts';
import { unique } from './people.ts';

/** A real 80x24 terminal with a shell in it, on a tmux server of this test's own. */
export function openTerminal(platform, env = {}) {
  const socket = join(platform.folder, unique('tmux'));
  const options = {
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', PS1: '$ ', ...platform.env, ...env },
    encoding: 'utf8',
  };
  const tmux = (...args) =>
    execFileSync('tmux', ['-f', '/dev/null', '-S', socket, ...args], options);
  tmux('new-session', '-d', '-x', '80', '-y', '24', 'sh');
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J');
  const enter = (text) => tmux('send-keys', '-l', text) + tmux('send-keys', 'Enter');
  return {
    screen,
    enter,
    colours: () => tmux('capture-pane', '-p', '-e'),
    press: (...keys) => tmux('send-keys', ...keys),
    sees: (content) => expect.poll(screen).toMatch(content),
    panel: (words) => enter(`clear; '${process.execPath}' '${PANEL}' ${words}; echo "exit $?"`),
    /** One of tmux's own facts about the terminal, such as `alternate_on`. */
    state: (name) => tmux('display-message', '-p', `#{${name}}`).trim(),
  };
}
