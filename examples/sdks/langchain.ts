// A small model that is stuck in a loop, and a large one that takes over. Both are scripted, so it needs no network.
// On Node 22.18 or later, after `npm install langchain @langchain/core zod`: see "Try an example" in docs/sdks.md.
import { fakeModel } from '@langchain/core/testing';
import { withAac } from 'aac-proxy/langchain';
import { AIMessage, createAgent, tool } from 'langchain';
import { z } from 'zod';

const usage_metadata = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
const small = fakeModel();
for (let n = 0; n < 20; n += 1)
  small.respond(
    new AIMessage({ content: '', tool_calls: [{ id: `call-${n}`, name: 'test', args: {} }], usage_metadata }),
  );
const large = fakeModel().respond(new AIMessage({ content: 'The large model found the cause.', usage_metadata }));

const agent = createAgent({
  model: small,
  tools: [tool(() => '1 test failed', { name: 'test', schema: z.object({}) })],
  middleware: [withAac({ small, large })],
});
const { messages } = await agent.invoke({ messages: [{ role: 'user', content: 'Fix the failing test.' }] });
console.log(messages.at(-1)?.text);
