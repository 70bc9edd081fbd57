// The command that `aac install` gives a harness: `aac hook`, as the kind of file that Node starts fastest.
import { runHook } from './client.js';

runHook(process.argv[2] ?? '');
