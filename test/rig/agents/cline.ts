import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const provider = 'openai-compatible';
const settings = { provider, apiKey: 'dummy', model: 'cheap', baseUrl: `${MOCK_URL}/v1` };

export const cline: AgentCli = {
  name: 'cline',
  package: `@cline/cli-linux-${process.arch}`,
  version: '3.0.76',
  binary: `@cline/cli-linux-${process.arch}/bin/cline`,
  dialect: chat,
  small: 'cheap',
  large: 'strong',
  shellCall: (command) => ({ name: 'run_commands', args: { commands: [command] } }),
  finalCall: (summary) => ({ name: 'submit_and_exit', args: { summary: summary.padEnd(10, '.'), verified: true } }),
  home: {
    '.cline/data/settings/providers.json': {
      version: 1,
      lastUsedProvider: provider,
      providers: { [provider]: { settings, updatedAt: '2026-01-01T00:00:00.000Z', tokenSource: 'manual' } },
    },
  },
  env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1' },
};
