import { ChatOpenAI } from '@langchain/openai';
import { withAac } from 'aac-proxy/langchain';
import { createAgent, tool } from 'langchain';
import { LARGE, MAX_STEPS, PROMPT, runShell, SHELL_INPUT, SMALL, STREAMS } from './task.ts';

const small = new ChatOpenAI(SMALL);
const agent = createAgent({
  model: small,
  tools: ['shell', 'other'].map((name) => tool(runShell, { name, schema: SHELL_INPUT })),
  middleware: [withAac([small, new ChatOpenAI(LARGE)])],
});
const input = { messages: [{ role: 'user', content: PROMPT }] };
const recursionLimit = 2 * MAX_STEPS;
if (STREAMS) {
  for await (const [message] of await agent.stream(input, { recursionLimit, streamMode: 'messages' }))
    if (message.type === 'ai') process.stdout.write(message.text);
} else console.log((await agent.invoke(input, { recursionLimit })).messages.at(-1)?.text);
