import { basename, dirname, join, resolve } from 'node:path';
import type { Host, Session } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asString, asTime } from '../../protocol/json.js';
import type { CommandLine } from '../kit/command-line.js';
import { GrowingFile } from '../kit/growing-file.js';
import { isWrittenSince } from '../kit/log-files.js';
import { entriesOf } from '../kit/log-places.js';
import { followOwnLog, type OwnLog } from '../kit/own-log.js';
import { CHOOSES_SESSION, isHeadless, PROMPT, readCommand, resumeCommand } from './command.js';
import { CopilotDecoder, createMemory } from './decoder.js';
import { logOf, sessionsFolder } from './folders.js';

export const LEVERS = ['meter', 'switch', 'effort', 'nudge', 'veto', 'stop'] as const;
const NO_TOKENS = "Copilot's stream has no token counts, and aac found no log of this session";

export function observe(host: Host): Session {
  const { command } = host;
  const line = readCommand(command ?? []);
  const resume: Session['resumeCommand'] = (conversation, prompt) => resumeCommand(line, conversation, prompt);
  host.emit({ type: 'hello', agent: 'copilot', pinned_model: line.isWrapper ? undefined : line.value('--model') });
  if (!command || line.isWrapper) return { ...readStream(host), resumeCommand: resume };
  if (!isHeadless(line)) {
    const remedy = 'give Copilot its prompt with -p, or run `aac install copilot`';
    const visibility = { usage: 'none', steps: false, runningTools: false, remedy } as const;
    return { visibility, interactive: true, launch: { command, stdout: 'inherit' }, decode: () => 'foreign' };
  }
  const text = line.value(...PROMPT);
  if (text !== undefined) host.emit({ type: 'goal', text });
  return { ...followLog(line, host), levers: ['meter'], resumeCommand: resume };
}

/** The log has all that the stream has, and the tokens too. The stream's events count only if no log is found. */
function followLog(line: CommandLine, host: Host): Session {
  let held: AgentEvent[] | undefined = [];
  const stream = readStream({ ...host, emit: (event) => void held?.push(event) });
  const emit = (event: AgentEvent): void => {
    held = undefined;
    host.emit(event);
  };
  return {
    ...followOwnLog({ ...host, emit }, ownLog(line, host)),
    decode: (object) => (held ? stream.decode(object) : 'known'),
    finish() {
      if (held) stream.finish?.();
      for (const event of held ?? []) host.emit(event);
    },
  };
}

function ownLog(line: CommandLine, host: Host): OwnLog {
  const { cwd } = host;
  const moved = line.value('--config-dir');
  const sessions = resolve(cwd, sessionsFolder(moved ? { COPILOT_HOME: moved } : host.env));
  const resumes = line.has(...CHOOSES_SESSION);
  const prompt = line.value(...PROMPT);
  return {
    resumes,
    cwd: resumes || line.has('-w', '--worktree') ? undefined : resolve(cwd, line.value('-C') ?? '.'),
    // A slash command, and the prompt of a fleet, are logged in other words.
    prompt: prompt?.startsWith('/') || line.has('--fleet') ? undefined : prompt,
    find(since, main) {
      const folders = main ? [] : entriesOf(sessions).filter((path) => !basename(path).includes('.'));
      return folders.map((folder) => join(folder, 'events.jsonl')).filter((path) => isWrittenSince(path, since));
    },
    // The header of a long log is not read.
    open: (path, emit) => new CopilotDecoder(emit, createMemory(basename(dirname(path)))),
  };
}

/** A pipe or a wrapper shows the steps. Its last line names the session, whose log then gives the tokens. */
function readStream({ emit, env }: Host): Session {
  const memory = createMemory();
  const decoder = new CopilotDecoder(emit, memory);
  let since: number | undefined;
  let session: string | undefined;
  return {
    visibility: { usage: 'turn', steps: true, runningTools: true, remedy: 'let aac start `copilot` itself' },
    decode(line) {
      since ??= asTime(line.timestamp);
      if (line.type === 'result') session = /^[\w-]+$/.exec(asString(line.sessionId) ?? '')?.[0];
      return decoder.decode(line);
    },
    finish() {
      const log = new CopilotDecoder((event) => {
        if (event.type !== 'usage' || event.scope || (event.ts ?? 0) < (since ?? 0)) return;
        memory.unmetered.replies -= 1;
        emit(event);
      });
      if (session) for (const line of new GrowingFile(logOf(session, env)).read()) log.decode(line);
      decoder.finish(NO_TOKENS);
    },
  };
}
