import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';

/** A turn as the client knows it. After a restart on another model, the server knows it by another ID. */
export class ClientTurn {
  /** While the old turn ends and the new one starts, the server's notices of that are kept from the client. */
  inSeam = false;
  /** The notices of the old turn's end, which the client gets if no new turn starts. */
  readonly withheld: JsonObject[] = [];
  /** The prompt of the turn that takes this one's place, when aac has interrupted it. */
  sequel: string | undefined;
  private serverId: string;
  private prompt: string | undefined;

  constructor(private readonly clientId: string) {
    this.serverId = clientId;
  }

  get isRenamed(): boolean {
    return this.serverId !== this.clientId;
  }

  expectPrompt(prompt: string): void {
    this.prompt = prompt;
    this.sequel = undefined;
  }

  continueAs(serverId: string): void {
    this.serverId = serverId;
    this.withheld.length = 0;
  }

  /** Whether this item is the prompt that aac wrote for the new turn. */
  isOurPrompt(item: JsonObject | undefined): boolean {
    if (item?.type !== 'userMessage' || !Array.isArray(item.content)) return false;
    return this.prompt !== undefined && asObject(item.content[0])?.text === this.prompt;
  }

  forClient(line: JsonObject): string {
    return `${JSON.stringify(line).replaceAll(`"${this.serverId}"`, `"${this.clientId}"`)}\n`;
  }

  forServer(line: JsonObject): JsonObject {
    const params = asObject(line.params) ?? {};
    const field = ['turnId', 'expectedTurnId'].find((name) => params[name] === this.clientId);
    return field && this.isRenamed ? { ...line, params: { ...params, [field]: this.serverId } } : line;
  }
}

/** The parameters of `turn/start` on a rung. A collaboration mode has its own model, which wins over the plain one. */
export function onRung(params: JsonObject, rung: string): JsonObject {
  const { model, effort = asString(params.effort) } = parseRung(rung);
  const mode = asObject(params.collaborationMode);
  const settings = asObject(mode?.settings);
  const reasoning_effort = effort ?? settings?.reasoning_effort;
  const collaborationMode = mode && { ...mode, settings: { ...settings, model, reasoning_effort } };
  return { ...params, model, effort, collaborationMode };
}
