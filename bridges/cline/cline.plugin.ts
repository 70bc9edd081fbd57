import { randomUUID } from 'node:crypto';
import { askSupervisor } from '../kit/hook-socket.js';
import { type Answer, type Call, type Report, SOCKET_VARIABLE } from './reports.js';

interface Snapshot {
  agentId: string;
  conversationId?: string;
  iteration: number;
}

interface Message {
  id: string;
}

/** Cline gives a hook three seconds, and counts one that is late as the plugin's failure. */
const PATIENCE_MS = 2500;
/** Each nudge, by the ID of the message that it follows. Cline keeps no copy, so every later request gets it again. */
const nudges = new Map<string, Message>();

function ask({ agentId, conversationId, iteration }: Snapshot, call?: Call): Promise<Answer> {
  const report: Report = { agent: agentId, conversation: conversationId, iteration, call };
  return askSupervisor(process.env[SOCKET_VARIABLE] ?? '', report, PATIENCE_MS);
}

async function beforeModel({ snapshot, request }: { snapshot: Snapshot; request: { messages: Message[] } }) {
  const { stop, message } = await ask(snapshot);
  if (stop) return { stop: true, reason: stop };
  const last = request.messages.at(-1);
  if (message && last) {
    const nudge = { id: randomUUID(), role: 'user', content: [{ type: 'text', text: message }], createdAt: Date.now() };
    nudges.set(last.id, nudge);
  }
  if (nudges.size === 0) return undefined;
  return { messages: request.messages.flatMap((each) => [each, nudges.get(each.id) ?? []].flat()) };
}

async function beforeTool({ snapshot, toolCall }: { snapshot: Snapshot; toolCall: Call }) {
  const { refusal } = await ask(snapshot, toolCall);
  return refusal ? { skip: true, reason: refusal } : undefined;
}

export default { name: 'aac', manifest: { capabilities: ['hooks'] }, hooks: { beforeModel, beforeTool } };
