import { asObject, asObjects, asString, type JsonObject } from '../../../../protocol/json.js';
import type { CatalogEntry, Report, Transport } from '../reports.js';
import { HookedSession } from './hooked-session.js';
import type { Client, Hooks } from './opencode-api.js';

/** Reports what OpenCode does, and carries out the answers. It holds no policy and does not know how reports travel. */
export function createHooks(client: Client, transport: Transport): Omit<Hooks, 'shell.env'> {
  const sessions = new Map<string, HookedSession>();
  let hasSentCatalog = false;

  function session(id: string): HookedSession {
    const found = sessions.get(id) ?? new HookedSession(id, client, transport);
    sessions.set(id, found);
    return found;
  }

  return {
    event: ({ event }) =>
      failOpen(async () => {
        const properties = event.properties ?? {};
        const report = reportOf(event.type, properties);
        const id = asString(
          properties.sessionID ?? asObject(properties.part)?.sessionID ?? asObject(properties.info)?.id,
        );
        if (report && id !== undefined) await session(id).follow(report);
      }),
    'chat.message': ({ sessionID }, { message, parts }) =>
      failOpen(async () => {
        if (!hasSentCatalog) {
          hasSentCatalog = true;
          await failOpen(async () => session(sessionID).follow({ report: 'catalog', models: await catalog(client) }));
        }
        await session(sessionID).beforePrompt(message, parts);
      }),
    'experimental.chat.messages.transform': (_, output) =>
      failOpen(async () => sessions.get(output.messages[0]?.info.sessionID ?? '')?.addNotes(output.messages)),
    'chat.params': (input) =>
      failOpen(() => {
        const model = `${input.model.providerID}/${input.model.id}`;
        // Kilo asks for a title under an ID of its own.
        return session(input.sessionID.replace(/^title-/, '')).beforeRequest(input.agent, model, input.message);
      }),
    'tool.execute.before': async ({ tool, sessionID, callID }, output) => {
      const { veto } = await session(sessionID).ask({
        report: 'tool',
        part: { tool, callID, state: { input: output.args } },
      });
      if (veto) throw new Error(veto);
    },
    // OpenCode exits after this, and the last step's usage may still be on its way.
    dispose: async () => void (await Promise.all([...sessions.values()].map((each) => each.flush()))),
  };
}

/** An error in a hook would fail the agent's turn. aac notices what did not happen, and says so. */
function failOpen(work: () => Promise<void>): Promise<void> {
  return work().catch(() => {});
}

function reportOf(type: string, properties: JsonObject): Report | undefined {
  if (type === 'message.part.updated') {
    const part = finishedPart(asObject(properties.part) ?? {});
    return part && { report: 'part', part };
  }
  if (type === 'session.created') {
    const info = asObject(properties.info);
    return { report: 'session', parent: asString(info?.parentID), cwd: asString(info?.directory) };
  }
  if (type === 'session.idle') return { report: 'idle' };
  if (type === 'session.error') return { report: 'error', error: properties.error };
  const status = type === 'session.status' ? asObject(properties.status) : undefined;
  return status?.type === 'retry' ? { report: 'retry', detail: asString(status.message) ?? '' } : undefined;
}

function finishedPart(part: JsonObject): JsonObject | undefined {
  if (part.type === 'step-start' || part.type === 'step-finish') return part;
  if (part.type === 'text') return asObject(part.time)?.end ? part : undefined;
  const { status, input, output, error, metadata, time } = asObject(part.state) ?? {};
  if (part.type !== 'tool' || (status !== 'completed' && status !== 'error')) return undefined;
  // An old result is updated again when it is pruned from the context.
  if (asObject(time)?.compacted) return undefined;
  // Diffs and attachments stay behind.
  const state = { status, input, output, error, metadata: { exit: asObject(metadata)?.exit } };
  return { type: 'tool', tool: part.tool, callID: part.callID, state };
}

/** A provider's entry also holds its key, so only these fields leave OpenCode. */
async function catalog(client: Client): Promise<CatalogEntry[]> {
  const providers = asObjects(asObject((await client.config.providers()).data)?.providers);
  return providers.flatMap((provider) =>
    Object.entries(asObject(provider.models) ?? {}).map(([name, model]) => ({
      id: `${provider.id}/${name}`,
      variants: Object.keys(asObject(asObject(model)?.variants) ?? {}),
    })),
  );
}
