// The agent of `aac demo`. Its models are scripts, but which one runs, and when, is up to aac.
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../../../protocol/client.js';
import { ANSWER, GOAL, HELLO, LARGE_MODEL, type Move, SEARCH, SMALL_MODEL } from './story.js';

const MAX_STEPS = 30;
const REQUEST_MS = 550;
const TOKENS = { firstPrompt: 9000, addedByStep: 700, uncached: 40, output: 260 };

const isPaced = process.argv.includes('--paced');
const aac = createClient({ timeoutMs: 60_000 });
const requests = new Map<string, number>();
let calls = 0;

aac.emit(HELLO);
aac.emit({ type: 'goal', text: GOAL });
const ok = await work();
aac.emit({ type: 'end', ok });
process.exitCode = ok ? 0 : 1;

async function work(): Promise<boolean> {
  let model = 'demo-small';
  await pause(REQUEST_MS);
  while (calls < MAX_STEPS) {
    const decision = await aac.decide({ needs: calls === 0 ? 'search' : undefined });
    if (decision.action === 'STOP') return false;
    if (decision.action === 'CALL_DETERMINISTIC_TOOL') {
      await call(SEARCH);
      continue;
    }
    if (decision.action === 'NUDGE') aac.emit({ type: 'receipt', decision: decision.id, status: 'applied' });
    else model = decision.resource ?? model;
    if (decision.message) await pause(2 * REQUEST_MS);
    const move = await ask(model);
    if (move === undefined) {
      aac.emit({ type: 'message', text: ANSWER });
      return (await aac.decide({ point: 'final' })).action !== 'STOP';
    }
    await call(move);
  }
  return false;
}

/** One request. A model's first one finds nothing in its cache, as after a real switch. */
async function ask(model: string): Promise<Move | undefined> {
  await pause(REQUEST_MS);
  const earlier = requests.get(model) ?? 0;
  requests.set(model, earlier + 1);
  const prompt = TOKENS.firstPrompt + calls * TOKENS.addedByStep;
  const cache_write = earlier === 0 ? prompt : TOKENS.addedByStep;
  const { uncached: input, output } = TOKENS;
  aac.emit({ type: 'usage', model, input, cache_read: prompt - cache_write, cache_write, output });
  return model === 'demo-small' ? (SMALL_MODEL[earlier] ?? SMALL_MODEL.at(-1)) : LARGE_MODEL[earlier];
}

async function call({ name, kind, input, ok, output, ms }: Move): Promise<void> {
  const id = `t${++calls}`;
  aac.emit({ type: 'tool', id, name, kind, input });
  await pause(ms);
  aac.emit({ type: 'tool_result', id, ok, output });
}

async function pause(ms: number): Promise<void> {
  if (isPaced) await sleep(ms);
}
