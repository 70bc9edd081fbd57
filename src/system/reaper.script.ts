// Ends the processes of a run whose aac was killed. Arguments: the run, the agent's process ID, known descendants.
import { readFileSync } from 'node:fs';
import { ProcessTree } from './process-tree.js';

const GRACE_MS = 1000;

const [run = '', ...given] = process.argv.slice(2);
const lastLineOfInput = (): string[] => readFileSync(0, 'utf8').trim().split('\n').at(-1)?.split(' ') ?? [];
const [pid, ...known] = given[0] === '--wait' ? lastLineOfInput() : given;

if (run !== '' && pid !== 'done') void new ProcessTree(run, Number(pid), new Set(known)).end(GRACE_MS);
