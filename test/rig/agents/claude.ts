import { messages } from '../dialects/messages.js';
import { type AgentCli, MOCK_URL } from './agent-cli.js';

export const claude: AgentCli = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  binary: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  dialect: messages,
  small: 'haiku',
  large: 'opus',
  shellCall: (command) => ({ name: 'Bash', args: { command } }),
  home: { '.claude/settings.json': { permissions: { defaultMode: 'manual', allow: ['Bash', 'Read', 'Edit'] } } },
  env: {
    ANTHROPIC_BASE_URL: MOCK_URL,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  },
};
