import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Policy, PolicyInput } from '../../controller/policy.js';
import { messageOf } from '../../system/setup-error.js';
import type { PolicyReply } from './module-policy.js';

const { path, port, answered } = workerData as { path: string; port: MessagePort; answered: Int32Array };

// Stdout is the agent's, so whatever a policy logs goes to stderr.
process.stdout.write = process.stderr.write.bind(process.stderr);

const { default: policy } = (await import(pathToFileURL(path).href)) as { default?: Partial<Policy> };
if (typeof policy?.decide !== 'function') throw new Error('its default export needs a `decide` function');

port.on('message', async (input: PolicyInput) => {
  try {
    port.postMessage({ proposal: await policy.decide?.(input) } satisfies PolicyReply);
  } catch (error) {
    port.postMessage({ error: messageOf(error) } satisfies PolicyReply);
  }
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});
parentPort?.postMessage({ name: String(policy.name ?? basename(path)), version: policy.version?.toString() });
