// The time that steering adds to a step of Claude Code: the gap between two requests at the mock, with and without aac.
import { claude } from '../../test/rig/agents/claude.js';
import { openWorkspace, type Workspace } from '../../test/rig/workspace.js';
import { type Figure, median } from '../support/figure.js';

const STEPS = 40;
const ROUNDS = 3;
const COMMAND = ['claude', '-p', 'Read the notes.', '--model', 'haiku', '--output-format', 'stream-json', '--verbose'];

export default async function addedTime(): Promise<Figure[]> {
  const workspace = await openWorkspace(claude);
  try {
    const [bare, steered]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(...(await stepTimes(workspace, COMMAND)));
      steered.push(...(await stepTimes(workspace, ['aac', 'proxy', '--steer', '--', ...COMMAND])));
    }
    const [without, withAac] = [median(bare), median(steered)];
    const detail = `median step: ${withAac.toFixed(1)} ms steered, ${without.toFixed(1)} ms alone`;
    return [{ name: 'Claude Code: added time a step', value: withAac - without, unit: 'ms', atMost: 5, detail }];
  } finally {
    workspace.close();
  }
}

/** Reading a file spawns nothing, so a step is short and the difference is not lost in its noise. */
async function stepTimes(workspace: Workspace, command: string[]): Promise<number[]> {
  const reads = Array.from({ length: STEPS }, (_, step) => ({
    tools: [{ name: 'Read', args: { file_path: workspace.write(`notes/${step}.txt`, `Note ${step}\n`) } }],
  }));
  const { steps, stderr } = await workspace.run(command, { scenario: { replies: [...reads, { text: 'Done.' }] } });
  if (steps.length !== STEPS + 1) throw new Error(`The run made ${steps.length} requests:\n${stderr}`);
  return steps.slice(1).map(({ at }, index) => at - (steps[index]?.at ?? at));
}
