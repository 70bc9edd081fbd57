import { onEndingSignal } from '../../system/signals.js';
import { plainLine } from '../../system/text/plain-text.js';
import { defineCommand } from '../command.js';
import { note } from '../output.js';

export default defineCommand({
  usage: [''],
  options: (parser) => parser,
  async run() {
    const ended = new Promise((resolve) => {
      process.stdin.once('end', resolve).once('error', resolve);
      onEndingSignal(resolve);
    });
    const { serveMcp } = await import('../../endpoints/mcp/serve-mcp.js');
    await serveMcp({ cwd: process.cwd(), env: process.env, warn: (message) => note(plainLine(message)), ended });
    return 0;
  },
});
