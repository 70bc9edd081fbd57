// The time that steering adds to a step of Gemini CLI: the gap between two requests at the mock, with and without aac.
import { spawnSync } from 'node:child_process';
import { gemini } from '../../test/rig/agents/gemini.js';
import { openWorkspace } from '../../test/rig/workspace.js';
import { type Figure, median, timeInTurn } from '../support/figure.js';

// From the 30th turn on, Gemini CLI asks a model whether it is in a loop.
const STEPS = 25;
const ROUNDS = 3;
const COMMAND = ['gemini', '-p', 'Read the notes.', '-m', gemini.small, '--output-format', 'stream-json'];

export default async function measure(): Promise<Figure[]> {
  const workspace = await openWorkspace(gemini);
  // Reading a file spawns nothing, so a step is short and the difference is not lost in its noise.
  const reads = Array.from({ length: STEPS }, (_, step) => ({
    tools: [{ name: 'read_file', args: { file_path: workspace.write(`notes/${step}.txt`, `Note ${step}\n`) } }],
  }));

  async function gaps(command: string[]): Promise<number[]> {
    const { steps, stderr } = await workspace.run(command, { scenario: { replies: [...reads, { text: 'Done.' }] } });
    if (steps.length !== STEPS + 1) throw new Error(`The run made ${steps.length} requests:\n${stderr}`);
    return steps.slice(1).map(({ at }, index) => at - (steps[index]?.at ?? at));
  }

  const [bare, steered, starts]: [number[], number[], number[]] = [[], [], []];
  try {
    for (let round = 0; round < ROUNDS; round += 1) {
      bare.push(...(await gaps(COMMAND)));
      steered.push(...(await gaps(['aac', 'proxy', '--steer', '--', ...COMMAND])));
      starts.push(...(await timeInTurn(9, () => spawnSync(process.execPath, ['-e', '0'], { env: workspace.env }))));
    }
  } finally {
    workspace.close();
  }
  const [added, start] = [median(steered) - median(bare), median(starts)];
  const detail = `${added.toFixed(1)} ms added to ${median(bare).toFixed(1)} ms; node starts in ${start.toFixed(1)} ms`;
  return [{ name: 'Gemini CLI: added time a step', value: added / start, unit: '× node -e 0', atMost: 1.5, detail }];
}
