import { openai } from '@ai-sdk/openai';
import { withAac } from 'aac-proxy/ai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { LARGE, MAX_STEPS, PROMPT, runShell, SHELL_INPUT, SMALL, STREAMS } from './task.ts';

const settings = {
  model: withAac([openai.chat(SMALL), openai.chat(LARGE)]),
  tools: { shell: tool({ inputSchema: SHELL_INPUT, execute: runShell }), other: tool({ inputSchema: SHELL_INPUT }) },
  stopWhen: stepCountIs(MAX_STEPS),
  prompt: PROMPT,
};
if (STREAMS) for await (const text of streamText(settings).textStream) process.stdout.write(text);
else console.log((await generateText(settings)).text);
