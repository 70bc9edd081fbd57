import type { Dialect } from '../dialects/dialect.js';
import type { ToolCall } from '../scenario.js';

/** Where a CLI finds the mock, inside its network namespace. */
export const MOCK_URL = 'http://127.0.0.1:8099';

/** All that the rig knows of one real CLI. To add one, write such an object and pass it to `openWorkspace`. */
export interface AgentCli {
  /** Its command. */
  name: string;
  package: string;
  version: string;
  /** The program, below node_modules. No install script is run. */
  binary: string;
  /** The program is a script that does not run on Node 20. */
  needsRecentNode?: boolean;
  dialect: Dialect;
  small: string;
  large: string;
  shellCall(command: string): ToolCall;
  /** For a CLI that asks again until the model calls a tool to finish. It goes with a plain answer, if it is offered. */
  finalCall?(text: string): ToolCall;
  /** Files of a fresh home. An object is written as JSON. */
  home: Record<string, string | object>;
  env: Record<string, string>;
}
