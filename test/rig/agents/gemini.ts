import { generateContent } from '../dialects/generate-content.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

export const gemini: AgentCli = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  binary: '.bin/gemini',
  dialect: generateContent,
  small: 'gemini-3.5-flash-lite',
  large: 'gemini-3.1-pro-preview',
  shellCall: (command) => ({ name: 'run_shell_command', args: { command, description: 'Run a command' } }),
  home: {
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    },
  },
  env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: MOCK_URL, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
};
