import { Agent, OpenAIProvider, run, setTracingDisabled, tool } from '@openai/agents';
import { withAac } from 'aac-proxy/openai-agents';
import { LARGE, MAX_STEPS, PROMPT, runShell, SHELL_INPUT, SMALL, STREAMS } from './task.ts';

setTracingDisabled(true);
const provider = new OpenAIProvider();
const agent = new Agent({
  name: 'Fixer',
  model: withAac({ [SMALL]: await provider.getModel(SMALL), [LARGE]: await provider.getModel(LARGE) }),
  tools: ['shell', 'other'].map((name) =>
    tool({ name, description: name, parameters: SHELL_INPUT, execute: runShell }),
  ),
});
if (STREAMS) {
  const result = await run(agent, PROMPT, { maxTurns: MAX_STEPS, stream: true });
  for await (const text of result.toTextStream()) process.stdout.write(text);
  await result.completed;
} else console.log((await run(agent, PROMPT, { maxTurns: MAX_STEPS })).finalOutput);
