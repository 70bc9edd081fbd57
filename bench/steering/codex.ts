// The time that steering adds to a step of Codex: the gap between two requests at the mock, with and without aac.
import { resolve } from 'node:path';
import { codex } from '../../test/rig/agents/codex.js';
import { openWorkspace } from '../../test/rig/workspace.js';
import { type Figure, median } from '../support/figure.js';

const STEPS = 30;
const ROUNDS = 4;
const PROXY = ['aac', 'proxy', '--steer', '--'];
const FORMS = {
  exec: { client: [], command: ['codex', 'exec', '--json', 'Read the notes.'] },
  'app-server': { client: ['node', resolve('test/bridges/codex/app-client.mjs')], command: ['codex', 'app-server'] },
};
// A shell that is not a login shell keeps a step short, so that the difference is not lost in its noise.
const CALLS = Array.from({ length: STEPS }, (_, step) => ({
  tools: [{ name: 'exec_command', args: { cmd: `echo ${step}`, login: false } }],
}));

export default async function measure(): Promise<Figure[]> {
  const workspace = await openWorkspace(codex);

  async function gaps(command: string[]): Promise<number[]> {
    const { steps, stderr } = await workspace.run(command, { scenario: { replies: [...CALLS, { text: 'Done.' }] } });
    if (steps.length !== STEPS + 1) throw new Error(`The run made ${steps.length} requests:\n${stderr}`);
    return steps.slice(1).map(({ at }, index) => at - (steps[index]?.at ?? at));
  }

  const figures: Figure[] = [];
  try {
    for (const [form, { client, command }] of Object.entries(FORMS)) {
      const [bare, steered]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round += 1) {
        bare.push(...(await gaps([...client, ...command])));
        steered.push(...(await gaps([...client, ...PROXY, ...command])));
      }
      const detail = `${median(steered).toFixed(1)} ms a step with aac, ${median(bare).toFixed(1)} ms without`;
      const value = median(steered) - median(bare);
      figures.push({ name: `Codex ${form}: added time a step`, value, unit: 'ms', atMost: 5, detail });
    }
  } finally {
    workspace.close();
  }
  return figures;
}
