import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { logsIn } from '../../kit/log-files.js';
import type { Pilot } from '../../kit/pilot.js';
import { Conversation, type Role } from './conversation.js';

/** The transcripts of one run: the main agent's, and those of whatever it delegates to. */
export class Conversations {
  main: Conversation | undefined;
  private readonly since = Date.now();
  private readonly byPath = new Map<string, Conversation>();
  /** Sub-agents write to a folder that is named after their parent's session. */
  private readonly subagentFolders = new Map<string, Conversation>();
  private hasGoal = false;

  constructor(private readonly pilot: Pilot) {}

  get all(): Conversation[] {
    return [...this.byPath.values()];
  }

  /** The agent whose process fired a hook, brought up to date. `undefined` when it keeps no transcript that we can read. */
  ownerOf(payload: JsonObject): Conversation | undefined {
    const path = asString(payload.transcript_path);
    const session = asString(payload.session_id);
    if (session === undefined || !path?.endsWith('.jsonl') || !existsSync(path)) return undefined;
    const owner = this.byPath.get(path) ?? this.add(path, session, this.main ? 'nested' : 'main', this.main);
    this.main ??= owner;
    this.subagentFolders.set(join(dirname(path), basename(session)), owner);
    this.catchUp();
    return owner;
  }

  /** A hook does not say which sub-agent it is for. It is one that waits for its model, and its prompt tells which. */
  requester(owner: Conversation, payload: JsonObject): Conversation {
    if (!owner.transcript.hasRunningTools) return owner;
    const opening = asString(asObjects(asObject(payload.llm_request)?.messages)[0]?.content) ?? '';
    const waiting = this.all.filter(
      (each) => each.role === 'subagent' && each.parent === owner && !each.transcript.hasRunningTools,
    );
    const alike = waiting.filter(({ transcript }) => opening.includes(transcript.prompt ?? ''));
    return alike.findLast(({ request }) => request === undefined) ?? alike.at(-1) ?? waiting.at(-1) ?? owner;
  }

  catchUp(): void {
    for (const [folder, parent] of this.subagentFolders) {
      const paths = logsIn(folder, this.since).filter((path) => !this.byPath.has(path));
      for (const path of paths) this.add(path, basename(path, '.jsonl'), 'subagent', parent);
    }
    // A sub-agent's work comes before the result of the call that started it.
    for (const conversation of this.all.reverse()) conversation.catchUp(this.main?.id);
    this.announceGoal(this.main?.transcript.prompt);
  }

  /** The stream and the transcript both hold the goal, and either may come first. */
  announceGoal(text: string | undefined): void {
    if (this.hasGoal || text === undefined) return;
    this.hasGoal = true;
    this.pilot.host.emit({ type: 'goal', text });
  }

  /** The next process does not resume the main conversation, so its transcript will be another file. */
  restart(): void {
    this.byPath.clear();
    this.main = undefined;
  }

  private add(path: string, id: string, role: Role, parent: Conversation | undefined): Conversation {
    const conversation = new Conversation(this.pilot, id, role, parent, { path, since: this.since });
    this.byPath.set(path, conversation);
    conversation.helm.emit({ type: 'conversation', parent: parent?.id });
    return conversation;
  }
}
