import { append, askHook, flag, hear, request, run, say, USAGE } from './world.mjs';

const hook = (payload) => askHook(flag('--hook'), payload);

function report(acme, fields) {
  append(flag('--log'), { acme, ...fields });
  say({ acme, ...fields });
}

report('start', { id: 'session' });
for (let isFirst = true; ; isFirst = false) {
  const { stop, model = 'small', message } = await hook({ before: 'request', isFirst });
  if (stop) break;
  hear(message);
  const { id, call } = request({ model });
  report('reply', { id, model, ...USAGE });
  if (!call) break;
  const tool = call.subagent ? 'spawn' : 'shell';
  report('call', { id: call.id, tool });
  const { deny } = await hook({ before: 'call', tool, subagent: call.subagent });
  hear(deny);
  report('result', { id: call.id, ok: !deny, output: deny ?? run(call) });
}
report('done');
