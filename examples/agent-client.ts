// An agent that asks aac which model to use. It also runs alone, on its own default.
//   aac proxy -- npx tsx examples/agent-client.ts
//   npx tsx examples/agent-client.ts /tmp/aac.sock      (with `aac proxy --listen /tmp/aac.sock`)
import { createClient } from 'aac-proxy/client';

const DEFAULT_MODEL = 'large';
const MAX_ATTEMPTS = 3;

const aac = createClient({ socket: process.argv[2], timeoutMs: 10_000 });
aac.emit({
  type: 'hello',
  agent: 'example',
  models: [
    { id: 'small', tier: 'small', price: { input: 1, output: 5 } },
    { id: 'large', tier: 'large', price: { input: 5, output: 25 } },
  ],
});
aac.emit({ type: 'goal', text: 'What is 17 × 23?' });

let ok = false;
for (let attempt = 0; attempt < MAX_ATTEMPTS && !ok; attempt += 1) {
  const decision = await aac.decide();
  if (decision.action === 'STOP') break;
  const model = decision.resource ?? DEFAULT_MODEL;
  const { text, usage } = await callModel(model);
  aac.emit({ type: 'usage', model, ...usage });
  ok = Number(text) === 17 * 23;
  aac.emit({ type: 'outcome', ok });
  aac.emit({ type: 'message', text });
  console.error(`${model} says ${text}`);
}
aac.emit({ type: 'end', ok });
aac.close();
process.exitCode = ok ? 0 : 1;

/** Stands in for your provider. Its small model is bad at sums. */
async function callModel(model: string): Promise<{ text: string; usage: { input: number; output: number } }> {
  return { text: model === 'small' ? '381' : '391', usage: { input: 1000, output: 100 } };
}
