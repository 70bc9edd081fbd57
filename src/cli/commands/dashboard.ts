import { findServer } from '../../settings/server/find-server.js';
import { messageOf } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { settingsFrom } from '../flags.js';
import { JSON_OPTION, note, print, printJson } from '../output.js';
import { SERVER_OPTIONS, serveUntilSignal } from './serve-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser.options({
      ...SERVER_OPTIONS,
      open: { type: 'boolean', default: true, describe: 'Open the browser; --no-open only prints the address' },
      ...JSON_OPTION,
    }),
  async run(flags) {
    const show = async (url: string, pid: number, remark: string): Promise<void> => {
      if (flags.json) printJson({ url, pid });
      else print(`The dashboard is at ${url}\n${remark}`);
      if (flags.open) await openBrowser(url);
    };
    const running = await findServer((await settingsFrom(flags)).home);
    // With another port, starting a second server is refused, and that says where the first is.
    if (running && [undefined, '0', new URL(running.url).port].includes(flags.port)) {
      await show(running.url, running.pid, `Process ${running.pid} already serves it.`);
      return 0;
    }
    return serveUntilSignal(flags, ({ url }) => void show(url, process.pid, 'Ctrl-C ends it.'));
  },
});

/** A machine with no browser can still serve the page. */
async function openBrowser(url: string): Promise<void> {
  try {
    const { default: open } = await import('open');
    await open(url);
  } catch (error) {
    note(`cannot open a browser (${messageOf(error)}); go to ${url}`);
  }
}
