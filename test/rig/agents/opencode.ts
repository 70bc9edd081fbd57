import { chat } from '../dialects/chat.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const small = 'mock/cheap';
const model = (input: number, output: number) => ({
  tool_call: true,
  limit: { context: 128_000, output: 8000 },
  cost: { input, output, cache_read: input / 10 },
});

export const opencode: AgentCli = {
  name: 'opencode',
  package: 'opencode-ai',
  version: '1.19.5',
  binary: `opencode-linux-${process.arch}/bin/opencode`,
  dialect: chat,
  small,
  large: 'mock/strong',
  shellCall: (command) => ({ name: 'bash', args: { command, description: 'Run a command' } }),
  home: {
    '.config/opencode/opencode.json': {
      model: small,
      small_model: small,
      enabled_providers: ['mock'],
      share: 'disabled',
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${MOCK_URL}/v1`, apiKey: 'dummy' },
          models: { cheap: model(1, 2), strong: model(10, 20) },
        },
      },
    },
  },
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    npm_config_offline: 'true',
  },
};
