// A small model that is stuck in a loop, and a large one that takes over. Both are scripted, so it needs no network.
// On Node 22.18 or later, after `npm install ai zod`: see "Try an example" in docs/sdks.md.
import { withAac } from 'aac-proxy/ai';
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { z } from 'zod';

const usage = {
  inputTokens: { total: 1000, noCache: 1000, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 100, text: 100, reasoning: 0 },
};
const small = new MockLanguageModelV4({
  modelId: 'small',
  doGenerate: async () => ({
    content: [{ type: 'tool-call', toolCallId: crypto.randomUUID(), toolName: 'test', input: '{}' }],
    finishReason: { unified: 'tool-calls', raw: undefined },
    usage,
    warnings: [],
  }),
});
const large = new MockLanguageModelV4({
  modelId: 'large',
  doGenerate: async () => ({
    content: [{ type: 'text', text: 'The large model found the cause.' }],
    finishReason: { unified: 'stop', raw: undefined },
    usage,
    warnings: [],
  }),
});

const { text } = await generateText({
  model: withAac([small, large]),
  tools: { test: tool({ inputSchema: z.object({}), execute: () => '1 test failed' }) },
  stopWhen: stepCountIs(20),
  prompt: 'Fix the failing test.',
});
console.log(text);
