import { onTestFinished, vi } from 'vitest';
import { AgentClient } from '../../src/server/servers/agent-client.ts';

/** For one test, these operations get their answers from `answers`. For the others the agent stays away. */
export function answerAsAgent(answers) {
  const { call } = AgentClient.prototype;
  const spy = vi.spyOn(AgentClient.prototype, 'call');
  spy.mockImplementation(async function (name, ...rest) {
    return answers[name] ? answers[name](...rest) : call.call(this, name, ...rest);
  });
  onTestFinished(() => spy.mockRestore());
  return answers;
}
