import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const small = 'qwen3-coder-flash';

export const qwen: AgentCli = {
  name: 'qwen',
  package: '@qwen-code/qwen-code',
  version: '0.24.4',
  binary: '.bin/qwen',
  dialect: chat,
  small,
  large: 'qwen3-coder-plus',
  shellCall: (command) => ({ name: 'run_shell_command', args: { command, description: 'Run a command' } }),
  home: {
    '.qwen/settings.json': {
      security: { auth: { selectedType: 'openai' } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    },
  },
  env: { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${MOCK_URL}/v1`, OPENAI_MODEL: small },
};
