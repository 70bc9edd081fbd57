import type { Fork } from '../kit/opencode-family/fork.js';

export const OPENCODE: Fork = {
  name: 'opencode',
  title: 'OpenCode',
  programs: ['opencode', 'opencode-ai'],
  settingsFiles: ['opencode.json', 'opencode.jsonc'],
  settingsFolders: ['.opencode'],
};
