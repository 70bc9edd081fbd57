import type { Bridge } from '../protocol/bridge.js';
import { acp } from './acp/index.js';
import { claude } from './claude/index.js';
import { cline } from './cline/index.js';
import { codex } from './codex/index.js';
import { continueDev } from './continue/index.js';
import { copilot } from './copilot/index.js';
import { droid } from './droid/index.js';
import { gemini } from './gemini/index.js';
import { kilo } from './kilo/index.js';
import { opencode } from './opencode/index.js';
import { pi } from './pi/index.js';
import { qwen } from './qwen/index.js';

/** Detection takes the first match, so ACP comes before the harnesses that can also speak it, and a fork before its origin. */
export const HARNESS_BRIDGES: readonly Bridge[] = [
  acp,
  claude,
  codex,
  kilo,
  opencode,
  gemini,
  qwen,
  pi,
  copilot,
  cline,
  droid,
  continueDev,
];
