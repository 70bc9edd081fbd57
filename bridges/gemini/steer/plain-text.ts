import type { SteeringHost } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';

/** Prints from the stream what Gemini CLI prints in plain text: the model's words, each reply ending its line. */
export class PlainText {
  private isMidLine = false;

  constructor(private readonly host: SteeringHost) {}

  print(line: JsonObject): void {
    const text = line.type === 'message' && line.role === 'assistant' ? asString(line.content) : undefined;
    const problem = asString(line.type === 'error' ? line.message : asObject(line.error)?.message);
    if (text) this.write(text);
    if (this.isMidLine && (line.type === 'tool_result' || line.type === 'result')) this.write('\n');
    if (problem && line.type !== 'tool_result') this.host.warn(`Gemini CLI: ${problem}`);
  }

  private write(text: string): void {
    this.host.print(text);
    this.isMidLine = !text.endsWith('\n');
  }
}
