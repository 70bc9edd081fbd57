import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Policy, PolicyInput, Proposal } from '../../controller/policy.js';
import { packageFile } from '../../system/package/paths.js';
import { messageOf, SetupError } from '../../system/setup-error.js';

const LOAD_MS = 10_000;
const ANSWER_MS = 1000;

export type PolicyReply = { proposal: unknown } | { error: string };

/** A user's policy runs on its own thread, because that is the only way to outlive one that never returns. */
export async function loadModulePolicy(path: string): Promise<Policy> {
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(packageFile('dist/policy-worker.js'), {
    workerData: { path, port: port2, answered },
    transferList: [port2],
    execArgv: [],
  });
  const about = await new Promise<Omit<Policy, 'decide'>>((resolve, reject) => {
    setTimeout(reject, LOAD_MS, 'it did not finish loading').unref();
    worker.once('message', resolve).on('error', reject);
    worker.once('exit', () => reject('it ended while loading'));
  }).catch((error) => {
    void worker.terminate();
    throw new SetupError(`cannot load the policy ${path}: ${messageOf(error)}`);
  });
  worker.unref();

  let hasHung = false;
  const decide = (input: PolicyInput): Proposal => {
    if (!hasHung) {
      Atomics.store(answered, 0, 0);
      port.postMessage(input);
      hasHung = Atomics.wait(answered, 0, 0, ANSWER_MS) === 'timed-out';
      if (hasHung) void worker.terminate();
    }
    if (hasHung) throw new Error(`no answer within ${ANSWER_MS} ms`);
    const reply = receiveMessageOnPort(port)?.message as PolicyReply;
    if ('error' in reply) throw new Error(reply.error);
    // The validator checks it, as it does any policy's answer.
    return reply.proposal as Proposal;
  };
  return { ...about, decide };
}
