import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/aac.js';

/** Users' settings name these, and a harness says nothing when a hook's file is missing. */
const NAMED_IN_SETTINGS = ['aac.cjs', 'hook.cjs', 'opencode-installed.mjs', 'schema/settings.json'];

test.each(NAMED_IN_SETTINGS)('still builds dist/%s', (name) => {
  expect(existsSync(join(ROOT, 'dist', name))).toBe(true);
});
