// Runs the commands whose start-up matters once, and keeps the code that V8 compiled for them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'aac-build-'));
const EVENTS = [
  { type: 'hello', models: [{ id: 'a', price: { input: 1, output: 1 } }, { id: 'b' }] },
  { type: 'decide' },
  { type: 'usage', model: 'a', input: 1 },
  { type: 'tool', name: 'b', input: {} },
  { type: 'tool_result', output: '' },
  { type: 'end' },
];
const HOOK = { session_id: 'a', hook_event_name: 'PostToolBatch', tool_calls: [{ tool_name: 'b', tool_response: '' }] };

function warmUp(file, args, input = '', keep = '1') {
  const env = { PATH: process.env.PATH, HOME: folder, AAC_HOME: folder, AAC_KEEP_COMPILED_CODE: keep };
  execFileSync(process.execPath, [resolve('dist', file), ...args], { cwd: folder, env, input, stdio: 'pipe' });
}

try {
  writeFileSync(join(folder, 'events'), EVENTS.map((event) => `${JSON.stringify({ aac: 1, ...event })}\n`).join(''));
  writeFileSync(join(folder, 'aac.yaml'), 'limits: {max_steps: 9}');
  warmUp('aac.cjs', ['proxy', '--', process.execPath, '-p', "fs.readFileSync('events', 'utf8')"]);
  // None of these may need the store: `npm pack` builds before SQLite is compiled.
  warmUp('aac.cjs', ['route', '--goal', 'Fix it', '--models', 'a,b']);
  // A session's first hook also reads the settings. Keeping that code would slow down all the others.
  warmUp('hook.cjs', ['claude'], JSON.stringify(HOOK), '');
  warmUp('hook.cjs', ['claude'], JSON.stringify(HOOK));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
