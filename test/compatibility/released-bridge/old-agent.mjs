// Repeats one failing call until it is moved to another model, and prints each order that it gets.
import { once } from 'node:events';
import { connect } from 'node:net';

const socket = connect(process.env.OLD_SOCKET);

async function ask(payload) {
  socket.write(`${JSON.stringify(payload)}\n`);
  const order = JSON.parse((await once(socket, 'data'))[0]);
  console.log(JSON.stringify(order));
  return order;
}

await ask({ events: [], tool: 'deploy' });
for (let order = {}; !order.model && !order.stop; ) {
  order = await ask({
    events: [
      { type: 'usage', model: process.env.OLD_MODEL, input: 10, output: 1 },
      { type: 'tool', id: 't', name: 'shell', input: 'make' },
      { type: 'tool_result', id: 't', ok: false, output: 'no rule' },
    ],
  });
}
socket.end();
