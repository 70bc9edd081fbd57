import type { LineVerdict } from '../../../protocol/bridge.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import type { Invocation } from '../command-line.js';

/** Prints the stream that steering needs as the format that the user asked for. */
export interface Output {
  /** Whether the stream's own lines go out. */
  readonly passesLines: boolean;
  add(line: JsonObject): void;
  end(): void;
}

type Print = (text: string) => void;

export function outputFor(invocation: Invocation, print: Print): Output {
  if (invocation.outputFormat === 'text') return textOutput(invocation, print);
  if (invocation.outputFormat === 'json') return invocation.has('--verbose') ? arrayOutput(print) : resultOutput(print);
  return { passesLines: true, add() {}, end() {} };
}

export function show(output: Output, line: JsonObject, verdict: LineVerdict): LineVerdict {
  output.add(line);
  return output.passesLines ? verdict : 'hidden';
}

function textOutput(invocation: Invocation, print: Print): Output {
  let separator = '';
  return {
    passesLines: false,
    add(line) {
      if (line.type !== 'result') return;
      print(separator + resultText(line, invocation));
      separator = '\n';
    },
    end() {},
  };
}

/** Word for word as Claude Code prints it, which ends no error with a newline. */
function resultText(result: JsonObject, invocation: Invocation): string {
  switch (result.subtype) {
    case 'success': {
      const { structured_output: structured } = result;
      const text = structured === undefined ? (asString(result.result) ?? '') : JSON.stringify(structured);
      return text.endsWith('\n') ? text : `${text}\n`;
    }
    case 'error_max_turns':
      return `Error: Reached max turns (${invocation.value('--max-turns')})`;
    case 'error_max_budget_usd':
      return `Error: Exceeded USD budget (${Number(invocation.value('--max-budget-usd'))})`;
    case 'error_max_structured_output_retries':
      return 'Error: Failed to provide valid structured output after maximum retries';
    default:
      return 'Execution error';
  }
}

function resultOutput(print: Print): Output {
  const earlier: string[] = [];
  let last: JsonObject | undefined;
  return {
    passesLines: false,
    add(line) {
      if (line.type !== 'result') return;
      const answer = asString(last?.result);
      if (answer) earlier.push(answer);
      last = line;
    },
    end() {
      if (last) print(`${JSON.stringify(earlier.length > 0 ? { ...last, earlier_results: earlier } : last)}\n`);
      last = undefined;
    },
  };
}

function arrayOutput(print: Print): Output {
  let open = false;
  return {
    passesLines: false,
    add(line) {
      print((open ? ',' : '[') + JSON.stringify(line));
      open = true;
    },
    end() {
      if (open) print(']\n');
      open = false;
    },
  };
}
