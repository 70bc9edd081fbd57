import { hear, onInput, PROMPT, questions, request, run, say, USAGE } from './world.mjs';

const aac = questions();
const report = (type, fields) => say({ aac: 1, type, ...fields });
const decide = (fields) => aac.ask((id) => ({ aac: 1, type: 'decide', id, ...fields }));
onInput((line) => aac.answer(line.id, line));

let model = 'small';
report('hello', { compaction: 'cached' });
report('goal', { text: PROMPT });
for (;;) {
  const decision = await decide();
  if (decision.action === 'STOP') break;
  model = decision.resource ?? model;
  hear(decision.message);
  if (decision.action === 'COMPACT') {
    request({ model, agent: 'summary' });
    report('receipt', { decision: decision.id, status: 'applied' });
    continue;
  }
  const { id, call } = request({ model });
  report('usage', { request: id, model, ...USAGE });
  if (decision.message) report('receipt', { decision: decision.id, status: 'applied' });
  if (!call) break;
  const name = call.subagent ? 'spawn' : 'shell';
  report('tool', { id: call.id, name });
  let verdict = await decide({ point: 'tool', needs: name });
  if (call.subagent && !verdict.veto) verdict = await decide({ point: 'subagent', needs: call.subagent });
  if (verdict.action === 'STOP') break;
  if (verdict.veto) report('receipt', { decision: verdict.id, status: 'applied' });
  hear(verdict.message);
  report('tool_result', { id: call.id, ok: !verdict.veto, output: verdict.veto ? verdict.message : run(call) });
}
report('end', { ok: true });
process.stdin.destroy();
