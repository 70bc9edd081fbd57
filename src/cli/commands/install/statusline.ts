import { parseObject } from '../../../../protocol/json.js';
import { statusLine } from '../../../endpoints/hooks/status-line.js';
import { availableBridges } from '../../../runs/bridges.js';
import { loadSettings } from '../../../settings/load.js';
import { messageOf } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { readTextOrStdin } from '../../../system/text/read-text.js';
import { defineCommand } from '../../command.js';
import { print } from '../../output.js';

export default defineCommand({
  usage: ['[< SESSION]'],
  options: (parser) => parser.epilogue("SESSION is the JSON that a harness gives its status line's command."),
  async run() {
    if (process.env.AAC_DISABLE === '1') return undefined;
    try {
      const payload =
        parseObject(process.stdin.isTTY ? '' : (await readTextOrStdin('-', INPUT_LIMITS.document)).trim()) ?? {};
      const loaded = await loadSettings({ cwd: process.cwd(), env: process.env });
      return print(await statusLine(loaded, await availableBridges(loaded), payload));
    } catch (error) {
      // A harness shows only stdout.
      return print(`aac: ${plainLine(messageOf(error))}`);
    }
  },
});
