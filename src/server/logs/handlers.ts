import type { logsApi } from '../../core/api/logs.ts';
import type { Handlers } from '../http/handler.ts';
import { liveAgent } from '../sites/live.ts';

export const logHandlers: Handlers<typeof logsApi> = {
  read: async (input, call) => (await liveAgent(call, call.target)).call('readLog', input),
};
