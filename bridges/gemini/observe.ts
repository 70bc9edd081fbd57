import type { Host, LineVerdict, Session, Visibility } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asString, asTime, type JsonObject } from '../../protocol/json.js';
import { closingUsage, DocumentReader, isDocument, isLoopWarning, LOOP_GAP, readClosing } from './closing.js';
import { concreteModel, isInteractive, readCommand, resumeCommand } from './command.js';
import { failureOf } from './failure.js';
import { readSetup } from './settings.js';
import { isStreamLine, StepReader } from './stream.js';
import { Totals } from './usage.js';

export function observe(host: Host): Session {
  const setup = readSetup(host);
  let conversation: string | undefined;
  let ts: number | undefined;
  let totals = new Totals();
  // Whether totals are still owed. Plain text never has any.
  let isOpen = setup.format === 'text';
  const emit = (event: AgentEvent): void => host.emit({ ts, conversation, ...event });
  const steps = new StepReader(emit);
  const documents = new DocumentReader(readDocument);
  host.emit(setup.hello);

  function begin(id: string | undefined, model: string | undefined): void {
    finish();
    if (id !== conversation) totals = new Totals();
    conversation = id;
    emit({ type: 'conversation', model });
  }

  function close(result: JsonObject): void {
    const closing = readClosing(result);
    const failure = failureOf(closing.error ?? '', { now: ts });
    if (failure) emit(failure);
    emit({ type: 'end', ok: closing.ok, error: closing.error });
    for (const event of closingUsage(closing, totals, [])) emit(event);
    isOpen = false;
  }

  function readDocument(document: JsonObject): void {
    begin(asString(document.session_id), setup.model);
    const text = asString(document.response);
    if (text) emit({ type: 'message', text });
    if (Array.isArray(document.warnings) && document.warnings.some(isLoopWarning)) emit(LOOP_GAP);
    close(document);
  }

  function decode(line: JsonObject): LineVerdict {
    // In plain text, an object is a part of the model's answer.
    if (setup.format === 'text') return 'foreign';
    if (!isStreamLine(line)) {
      if (isDocument(line)) readDocument(line);
      return isDocument(line) ? 'known' : 'foreign';
    }
    ts = asTime(line.timestamp) ?? ts;
    steps.read(line);
    if (line.type === 'init') begin(asString(line.session_id), concreteModel(asString(line.model) ?? setup.model));
    isOpen = true;
    if (line.type === 'error' && isLoopWarning(line.message)) emit(LOOP_GAP);
    if (line.type === 'result') close(line);
    return 'known';
  }

  function finish(): void {
    steps.endStep();
    if (isOpen) for (const event of closingUsage(undefined, totals, [])) emit(event);
    isOpen = false;
  }

  const { command } = host;
  const remedy = command ? 'add --steer' : 'start it with aac proxy --steer --';
  if (command && isInteractive(readCommand(command))) {
    const visibility = streamVisibility('text', 'give it a prompt with -p, and add --steer');
    return { visibility, interactive: true, launch: { command, stdout: 'inherit' }, decode, finish };
  }
  return {
    visibility: streamVisibility(setup.format, remedy),
    decode,
    decodeText: (line) => setup.format !== 'text' && documents.read(line),
    finish,
    resumeCommand: (id, prompt) => resumeCommand(command ?? ['gemini'], id, prompt),
  };
}

export function streamVisibility(format: string | undefined, remedy: string): Visibility {
  const streams = format !== 'text' && format !== 'json';
  return { usage: format === 'text' ? 'none' : 'turn', steps: streams, runningTools: streams, remedy };
}
