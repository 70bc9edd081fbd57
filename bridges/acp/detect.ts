import type { Command } from '../../protocol/bridge.js';
import { asObject, type JsonObject } from '../../protocol/json.js';
import { argumentsOf, CommandLine } from '../kit/command-line.js';
import { KILO, OPENCODE } from '../kit/opencode-family/fork.js';

const METHODS = /^session\/(new|load|prompt|update|request_permission)$/;
const ADAPTER = /([^/\\@]+-acp)(@[^/\\]*|\.exe|\.cmd|\.[cm]?js)?$/;

/** `AGENT acp`, `AGENT --acp`, or an adapter named `AGENT-acp`; each may follow a launcher such as `npx`. */
export function isAcpCommand(command: Command): boolean {
  if (command[1] === 'acp' || new CommandLine(command, { programs: [] }).has('--acp', '--experimental-acp'))
    return true;
  if (argumentsOf(command, [...OPENCODE.programs, ...KILO.programs])?.[0] === 'acp') return true;
  const adapters = command.flatMap((word) => ADAPTER.exec(word)?.[1] ?? []);
  return argumentsOf(command, adapters) !== undefined;
}

/** MCP has an `initialize` too, but its version is a date. */
export function isAcpLine(line: JsonObject): boolean {
  if (line.jsonrpc !== '2.0') return false;
  if (typeof line.method === 'string' && METHODS.test(line.method)) return true;
  return typeof asObject(line.method === 'initialize' ? line.params : line.result)?.protocolVersion === 'number';
}
