import { query } from '@anthropic-ai/claude-agent-sdk';
import { withAac } from 'aac-proxy/claude-agent';
import { LARGE, PROMPT, SMALL, STREAMS } from './task.ts';

async function ask(resume?: string): Promise<string | undefined> {
  let session: string | undefined;
  for await (const message of query({
    prompt: PROMPT,
    options: withAac(
      {
        includePartialMessages: STREAMS,
        resume,
        permissionMode: 'default',
        canUseTool: async (_tool, input) => ({ behavior: 'allow', updatedInput: input }),
      },
      { models: [SMALL, LARGE] },
    ),
  })) {
    session = message.session_id;
    if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
  }
  return session;
}

const session = await ask();
if (process.argv.includes('--again')) await ask(session);
