// Ends the processes of a run whose aac was killed. Arguments: the run, then the words of its tree, or --wait for them.
import { readFileSync } from 'node:fs';
import { ProcessTree } from './process-tree.js';

const GRACE_MS = 1000;

const [run = '', ...given] = process.argv.slice(2);
const lastLineOfInput = (): string[] => readFileSync(0, 'utf8').trim().split('\n').at(-1)?.split(' ') ?? [];

if (run !== '') void ProcessTree.fromWords(run, given[0] === '--wait' ? lastLineOfInput() : given)?.end(GRACE_MS);
