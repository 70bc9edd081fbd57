import { expect, test } from 'vitest';
import { fixture } from '../../support/aac.js';
import { hasTmux, inTerminal } from '../../view/tmux.js';

test.skipIf(!hasTmux)('on a terminal it draws a progress bar, and leaves only its result', async () => {
  const log = fixture('claude/fix-test.transcript.jsonl');
  const terminal = inTerminal({ agent: '', line: `tmux pipe-pane 'cat > drawn'; aac import '${log}'` });
  expect(await terminal.shows(/exit \d/)).toMatch(/^Imported 5 new requests from 1 log\.\n.*\nexit 0/);
  await expect.poll(() => terminal.read('drawn'), { timeout: 60_000 }).toMatch(/Importing .*% +0 of 1 MB/);
});
