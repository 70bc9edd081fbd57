import type { Bridge } from '../protocol/bridge.js';
import { acp } from './acp/index.js';
import { claude } from './claude/index.js';
import { codex } from './codex/index.js';
import { gemini } from './gemini/index.js';
import { opencode } from './opencode/index.js';
import { qwen } from './qwen/index.js';

/** Detection takes the first match, so ACP comes before the harnesses that can also speak it. */
export const HARNESS_BRIDGES: readonly Bridge[] = [acp, claude, codex, opencode, gemini, qwen];
