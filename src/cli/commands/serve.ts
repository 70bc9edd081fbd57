import { tokenPath } from '../../settings/server/address.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, print, printJson } from '../output.js';
import { SERVER_OPTIONS, serveUntilSignal } from './serve-flags.js';

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) => parser.options({ ...SERVER_OPTIONS, ...JSON_OPTION }),
  run: (flags) =>
    serveUntilSignal(flags, ({ url, socket, home }) => {
      const token = tokenPath(home);
      if (flags.json) return printJson({ url, socket: socket ?? null, token_file: token, pid: process.pid });
      return print(`Serving ${url}${socket ? ` and ${socket}` : ''}\nThe token is in ${token}. Ctrl-C ends it.`);
    }),
});
