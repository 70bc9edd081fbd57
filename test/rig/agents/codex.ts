import { responses } from '../dialects/responses.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

const small = 'gpt-6-luna';
const config = `model = "${small}"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = "${MOCK_URL}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`;

export const codex: AgentCli = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.3',
  binary: '.bin/codex',
  dialect: responses,
  small,
  large: 'gpt-6.2-sol',
  shellCall: (cmd) => ({ name: 'exec_command', args: { cmd } }),
  home: { '.codex/config.toml': config },
  env: { MOCK_API_KEY: 'dummy' },
};
