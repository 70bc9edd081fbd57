// The same loop inside the agent's own process, with no proxy in front.
//   npx tsx examples/agent-runtime.ts
import { createRuntime } from 'aac-proxy';

const MAX_ATTEMPTS = 3;

const aac = await createRuntime({
  settings: {
    models: [
      { id: 'small', tier: 'small', price: { input: 1, output: 5 } },
      { id: 'large', tier: 'large', price: { input: 5, output: 25 } },
    ],
    limits: { max_cost: 0.5 },
  },
  ledger: false,
  onWarning: console.error,
});
aac.emit({ type: 'goal', text: 'What is 17 × 23?' });

let ok = false;
for (let attempt = 0; attempt < MAX_ATTEMPTS && !ok; attempt += 1) {
  const decision = await aac.decide();
  if (decision.action === 'STOP') break;
  const model = decision.resource ?? 'large';
  const { text, usage } = await callModel(model);
  aac.emit({ type: 'usage', model, ...usage });
  ok = Number(text) === 17 * 23;
  aac.emit({ type: 'outcome', ok });
  console.error(`${model} says ${text}`);
}
aac.emit({ type: 'end', ok });
console.log(JSON.stringify(await aac.close()));
process.exitCode = ok ? 0 : 1;

/** Stands in for your provider. Its small model is bad at sums. */
async function callModel(model: string): Promise<{ text: string; usage: { input: number; output: number } }> {
  return { text: model === 'small' ? '381' : '391', usage: { input: 1000, output: 100 } };
}
