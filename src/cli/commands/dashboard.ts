import { signInLink } from '../../endpoints/server/sign-in.js';
import { loadToken } from '../../endpoints/server/token.js';
import { findServer, type ServerStatus } from '../../settings/server/find-server.js';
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
    const { home } = await settingsFrom(flags);
    const show = async ({ url, pid, needsToken }: ServerStatus, remark: string): Promise<void> => {
      // Under WSL the browser runs in Windows, and reaches the server as another user.
      const link = needsToken || process.env.WSL_DISTRO_NAME ? signInLink(url, loadToken(home, note)) : undefined;
      if (flags.json) printJson({ url, pid, sign_in: flags.open ? undefined : link });
      else print(`The dashboard is at ${url}\n${link && !flags.open ? `Sign in at ${link}\n` : ''}${remark}`);
      if (flags.open) await openBrowser(link ?? url);
    };
    const running = await findServer(home);
    // With another port, starting a second server is refused, and that says where the first is.
    if (running && [undefined, '0', new URL(running.url).port].includes(flags.port)) {
      await show(running, `Process ${running.pid} already serves it.`);
      return 0;
    }
    return serveUntilSignal(flags, (server) => void show(server, 'Ctrl-C ends it.'));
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
