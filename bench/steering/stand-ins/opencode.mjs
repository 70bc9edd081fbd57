// Calls the plugin as OpenCode does, with no model and no tool in between, and prints how long each step was held.
const [plugin] = JSON.parse(process.env.OPENCODE_CONFIG_CONTENT).plugin;
const client = { config: { providers: async () => ({}) } };
const hooks = await (await import(plugin)).default({ client });
const sessionID = 'ses_1';
const message = { agent: 'build', model: { providerID: 'mock', modelID: 'cheap' } };
const publish = (part) =>
  void hooks.event({ event: { type: 'message.part.updated', properties: { part: { sessionID, ...part } } } });

await hooks['chat.message']({ sessionID }, { message, parts: [{ text: 'Work' }] });
const times = [];
for (let step = 0; step < 300; step++) {
  const began = performance.now();
  const call = { tool: 'bash', callID: `call_${step}` };
  const input = { command: `echo ${step}` };
  await hooks['experimental.chat.messages.transform']({}, { messages: [{ info: { sessionID }, parts: [] }] });
  await hooks['chat.params']({ sessionID, agent: 'build', model: { providerID: 'mock', id: 'cheap' }, message });
  publish({ type: 'step-start' });
  await hooks['tool.execute.before']({ sessionID, ...call }, { args: input });
  publish({ type: 'tool', ...call, state: { status: 'completed', input, output: `${step}\n`.repeat(500) } });
  publish({ type: 'step-finish', id: `prt_${step}`, reason: 'tool-calls', tokens: { input: 1000, output: 20 } });
  times.push(performance.now() - began);
}
await hooks.dispose();
console.log(JSON.stringify(times));
