import { createContext } from '../../runs/context.js';
import { settingsSchema } from '../../settings/schema.js';
import { packageFile } from '../../system/package/paths.js';
import { defineCommand } from '../command.js';
import { VIEW_OPTIONS } from '../flags.js';
import { note } from '../output.js';
import { PROXY_OPTIONS, type ProxyFlags } from '../proxy/options.js';
import { proxyCommand } from '../proxy/spawned.js';

/** In place of the user's files. The long wait keeps the story the same on a busy machine. */
const SETTINGS = { limits: { max_cost: 0.25 }, runtime: { hello_wait: '60s' } };

export default defineCommand({
  usage: ['[OPTIONS]'],
  options: (parser) =>
    parser
      .options({
        fast: { type: 'boolean', default: false, describe: 'Do not pause between steps on a terminal' },
        summary: PROXY_OPTIONS.summary,
        record: PROXY_OPTIONS.record,
        ...VIEW_OPTIONS,
      })
      .epilogue('The agent, its models and their prices are made up. The proxy and its decisions are the real ones.'),
  async run({ fast, summary, record, view, quiet }) {
    const loaded = { settings: settingsSchema.parse(SETTINGS), home: '', withheld: [] };
    const env = { ...process.env, AAC_DEPTH: undefined, AAC_PARENT_RUN: undefined };
    const context = await createContext(loaded, { cwd: process.cwd(), env });
    const isWatched = !fast && !quiet && (process.stdout.isTTY || process.stderr.isTTY);
    const command = [process.execPath, packageFile('dist/demo-agent.js'), ...(isWatched ? ['--paced'] : [])];
    if (!quiet) note('demo: scripted agent, made-up prices, real controller; nothing is stored');
    const flags = { summary, record, view, quiet } as ProxyFlags;
    const exitCode = await proxyCommand(context, command, flags, 'demo: fix the failing date test');
    if (!quiet && exitCode === 0) note('now try: aac proxy -- codex exec --json "Fix the build"');
    return exitCode;
  },
});
