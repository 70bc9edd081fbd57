// A small model that is stuck in a loop, and a large one that takes over. Both are scripted, so it needs no network.
// On Node 22.18 or later, after `npm install @openai/agents zod`: see "Try an example" in docs/sdks.md.
import { Agent, run, setTracingDisabled, tool, Usage } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { withAac } from 'aac-proxy/openai-agents';
import { z } from 'zod';

const usage = new Usage({ inputTokens: 1000, outputTokens: 100 });
const small = new ScriptedModel(
  Array.from({ length: 20 }, (_, n) => ({ usage, output: [functionCall('test', {}, { callId: `call-${n}` })] })),
);
const large = new ScriptedModel([{ usage, output: [assistantMessage('The large model found the cause.')] }]);
setTracingDisabled(true);

const agent = new Agent({
  name: 'Fixer',
  model: withAac({ small, large }),
  tools: [
    tool({ name: 'test', description: 'Run the tests', parameters: z.object({}), execute: () => '1 test failed' }),
  ],
});
console.log((await run(agent, 'Fix the failing test.', { maxTurns: 20 })).finalOutput);
