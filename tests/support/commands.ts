import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parseJson } from '../../src/core/client/transport.ts';
import { ROOT } from './folders.ts';

export const PANEL = join(ROOT, 'bin/panel.js');

export function outcomeOf(code, output) {
  const json = { get: () => parseJson(output.stdout) };
  return Object.defineProperty({ code, ...output }, 'json', json);
}

/** Starts a program with only the variables given, and gathers what it prints. */
export function start(program, args, { env, ...options } = {}) {
  const child = spawn(program, args, { ...options, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  child.stdin.on('error', () => {});
  const done = once(child, 'close').then(([code]) => outcomeOf(code, output));
  return { child, output, done };
}

export function run(program, args, { input = '', ...options } = {}) {
  const { child, done } = start(program, args, options);
  child.stdin.end(input);
  return done;
}

/** `words` is an array, or a line to split at its spaces. */
export function wordsOf(words) {
  return Array.isArray(words) ? words : words.split(' ');
}

export function runPanel(words, { bin = PANEL, ...options } = {}) {
  return run(process.execPath, [bin, ...wordsOf(words)], options);
}
