import { expect, test } from 'vitest';
import { hasTmux, inTerminal } from '../../view/tmux.js';
import { pause } from '../project.js';
import { graphProject, obeys, writes } from './stages.js';

test.skipIf(!hasTmux)('a terminal draws the graph with what is spent so far, and asks at once', async () => {
  const p = graphProject({ small: [obeys('echo better > a')] });
  const held = writes('b', ['a'], { goal: `do: ${pause('held')}; touch b` });
  const flags = p.flagsFor([
    writes('a', [], { approve: true }),
    held,
    { id: 'c', run: 'true', needs: ['b'], approve: true },
  ]);
  const terminal = inTerminal({
    agent: '',
    line: `cd ${p.cwd}; AAC_HOME=${p.home} aac run ${flags.join(' ')} --max-cost 1`,
  });
  const type = (line: string) => terminal.tmux('send-keys', line, 'Enter');

  await terminal.shows(/\+a\nApprove a\?/);
  type('n');
  await terminal.shows(/What should the agent change\?/);
  type('Say It Better');
  await terminal.shows(/\+better\nApprove a\?/);
  type('y');
  const screen = await terminal.shows(/▶ └▸ b +running +after a +~\$0\.0015\n +· └──▸ c +not started +waits for b/);
  expect(screen).toMatch(/✓ a +verified +~\$0\.003\n.*cost ~\$0\.0045 of \$1\.00/s);
  expect(p.calls()[1].prompt).toContain('Say It Better');
  p.letGo('held');
  await terminal.shows(/Run c\?/);
  type('');
  await terminal.shows(/exit 75/);
});
