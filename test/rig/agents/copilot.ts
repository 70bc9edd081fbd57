import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

export const copilot: AgentCli = {
  name: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',
  binary: `@github/copilot-linux-${process.arch}/copilot`,
  dialect: chat,
  small: 'cheap',
  large: 'strong',
  shellCall: (command) => ({ name: 'bash', args: { command, description: 'Run a command' } }),
  home: {},
  env: {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${MOCK_URL}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'cheap',
  },
};
