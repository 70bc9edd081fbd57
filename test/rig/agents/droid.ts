import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const small = 'custom:cheap';
const model = (name: string) => ({
  id: `custom:${name}`,
  model: name,
  displayName: name,
  baseUrl: `${MOCK_URL}/v1`,
  apiKey: 'dummy',
  provider: 'generic-chat-completion-api',
});

export const droid: AgentCli = {
  name: 'droid',
  package: `@factory/cli-linux-${process.arch}`,
  version: '0.225.2',
  binary: `@factory/cli-linux-${process.arch}/bin/droid`,
  dialect: chat,
  small,
  large: 'custom:strong',
  shellCall: (command) => ({
    name: 'Execute',
    args: { command, summary: 'Run a command', riskLevel: 'low', riskLevelReason: 'Local' },
  }),
  home: {
    '.factory/settings.json': {
      customModels: [model('cheap'), model('strong')],
      sessionDefaultSettings: { model: small },
      cloudSessionSync: false,
    },
  },
  env: { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false' },
};
