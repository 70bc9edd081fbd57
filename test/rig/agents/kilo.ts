import type { AgentCli } from './agent-cli.js';
import { opencode } from './opencode.js';

const settings = opencode.home['.config/opencode/opencode.json'] as object;

export const kilo: AgentCli = {
  ...opencode,
  name: 'kilo',
  package: `@kilocode/cli-linux-${process.arch}`,
  version: '7.7.9',
  binary: `@kilocode/cli-linux-${process.arch}/bin/kilo`,
  home: {
    // Kilo's first start would add the last two by itself.
    '.config/kilo/kilo.json': {
      ...settings,
      $schema: 'https://app.kilo.ai/config.json',
      permission: { bash: 'allow' },
    },
  },
  env: {
    KILO_DISABLE_AUTOUPDATE: '1',
    KILO_DISABLE_MODELS_FETCH: '1',
    KILO_DISABLE_LSP_DOWNLOAD: '1',
    KILO_DISABLE_DEFAULT_PLUGINS: '1',
    KILO_DISABLE_CODEBASE_INDEXING: '1',
    KILO_TELEMETRY_LEVEL: 'off',
    npm_config_offline: 'true',
  },
};
