import { runHook } from '../../../endpoints/hooks/client.js';
import { defineCommand } from '../../command.js';

/** Mostly for its help: `aac hook HARNESS` takes a short cut before any command is loaded. */
export default defineCommand({
  usage: ['HARNESS < PAYLOAD'],
  words: { min: 1, max: 1 },
  options: (parser) =>
    parser.epilogue('It always exits 0, and prints nothing once AAC_HOOK_BUDGET_MS (400) has passed.'),
  run: (_, { words: [harness = ''] }) => new Promise(() => runHook(harness)),
});
