// The time that steering adds to a step of Claude Code: the gap between two requests at the mock, with and without aac.
import { claude } from '../../test/rig/agents/claude.js';
import { openWorkspace } from '../../test/rig/workspace.js';

const STEPS = 60;
const ROUNDS = 3;
const COMMAND = ['claude', '-p', 'Read the notes.', '--model', 'haiku', '--output-format', 'stream-json', '--verbose'];

const workspace = await openWorkspace(claude);
try {
  // Reading a file spawns nothing, so a step is short and the difference is not lost in its noise.
  const reads = Array.from({ length: STEPS }, (_, step) => ({
    tools: [{ name: 'Read', args: { file_path: workspace.write(`notes/${step}.txt`, `Note ${step}\n`) } }],
  }));
  const gaps = async (command: string[]): Promise<number[]> => {
    const { steps, stderr } = await workspace.run(command, { scenario: { replies: [...reads, { text: 'Done.' }] } });
    if (steps.length !== STEPS + 1) throw new Error(`The run made ${steps.length} requests:\n${stderr}`);
    return steps.slice(1).map(({ at }, index) => at - (steps[index]?.at ?? at));
  };
  const [bare, steered]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(...(await gaps(COMMAND)));
    steered.push(...(await gaps(['aac', 'proxy', '--steer', '--', ...COMMAND])));
  }
  const [without, withAac] = [median(bare), median(steered)];
  console.log(
    `claude: ${(withAac - without).toFixed(1)} ms added a step (target: at most 5 ms); ` +
      `median step ${without.toFixed(1)} ms alone, ${withAac.toFixed(1)} ms steered`,
  );
} finally {
  workspace.close();
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
