import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const model = (id: string, input: number, output: number) => ({
  id,
  reasoning: true,
  cost: { input, output, cacheRead: input / 10, cacheWrite: 0 },
});
const models = [model('cheap', 1, 2), model('strong', 10, 20)];

export const pi: AgentCli = {
  name: 'pi',
  package: '@earendil-works/pi-coding-agent',
  version: '1.10.0',
  binary: '.bin/pi',
  needsRecentNode: true,
  dialect: chat,
  small: 'mock/cheap',
  large: 'mock/strong',
  shellCall: (command) => ({ name: 'bash', args: { command } }),
  home: {
    '.pi/agent/models.json': {
      providers: { mock: { baseUrl: `${MOCK_URL}/v1`, api: 'openai-completions', apiKey: 'dummy', models } },
    },
    '.pi/agent/settings.json': { defaultProvider: 'mock', defaultModel: 'cheap' },
  },
  env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
};
