import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ndjson, sandbox, until } from '../../support/aac.js';

/** A dollar for each million input tokens, so that a request of 100,000 costs ten cents. */
const PRICES = 'prices: {m: {input: 1, output: 1}}';
export const REQUEST_TOKENS = 100_000;

/** Plays Claude Code's side of a session: it writes the transcript and runs `aac hook`. */
export function claudeSession(settings = '', box = sandbox(), id = 'session-1') {
  const transcript = join(box.root, `${id}.jsonl`);
  let requests = 0;
  const configure = (text: string) => {
    mkdirSync(box.home, { recursive: true });
    writeFileSync(join(box.home, 'aac.yaml'), `${PRICES}\n${text}`);
  };
  configure(settings);

  const payloadOf = (hook_event_name: string, fields = {}) =>
    JSON.stringify({ session_id: id, transcript_path: transcript, cwd: box.cwd, hook_event_name, ...fields });

  async function hook(event: string, fields = {}, env = {}) {
    const options = { input: payloadOf(event, fields), env: { AAC_HOOK_BUDGET_MS: '60000', ...env } };
    const { exitCode, stdout, stderr } = await box.run(['hook', 'claude'], options);
    if (exitCode !== 0 || stderr !== '') throw new Error(`the hook exited ${exitCode}: ${stderr}`);
    return stdout === '' ? undefined : JSON.parse(stdout);
  }

  function reply(stop_reason = 'tool_use', timestamp = new Date().toISOString()) {
    const [content, usage] = [[{ type: 'text', text: 'Here.' }], { input_tokens: REQUEST_TOKENS }];
    const message = { id: `${id}-${++requests}`, model: 'm', stop_reason, content, usage };
    appendFileSync(transcript, ndjson({ type: 'assistant', sessionId: id, timestamp, message }));
  }

  return {
    box,
    transcript,
    configure,
    payloadOf,
    hook,
    reply,
    prompt: (env = {}) => hook('UserPromptSubmit', { prompt: 'Fix the test.' }, env),
    step(command = `echo ${requests}`, tool_response = 'ok', env = {}) {
      reply();
      const call = { tool_name: 'Bash', tool_use_id: `call-${requests}`, tool_input: { command }, tool_response };
      return hook('PostToolBatch', { tool_calls: [call] }, env);
    },
    runs: async () => (await box.json(['status'])).runs,
    async serve() {
      const server = box.start(['serve', '--port', '0']);
      await until(() => /http:/.test(server.soFar().stdout + server.soFar().stderr));
      return server;
    },
  };
}
