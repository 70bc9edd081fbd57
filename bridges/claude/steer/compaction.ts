import { asString, type JsonObject } from '../../../protocol/json.js';
import type { Basics } from './parts.js';

const UNCONFIRMED = 'Claude Code did not compact';

/** `/compact` works only between turns. A hook has ended the turn, and one of aac's own takes the work up again. */
export class Compaction {
  /** Claude Code is idle only for a moment: another turn will follow. */
  isUnderway = false;
  private failure: string | undefined;

  constructor(private readonly parts: Basics) {}

  /** Returns whether the line is there only because aac compacts, and so is not the user's. */
  take(line: JsonObject): boolean {
    const { pilot, decoder, traffic } = this.parts;
    const helm = pilot.helm();
    if (line.type === 'result') {
      const isOver = helm.isCompacting && line.local_command !== undefined;
      const starts = line.terminal_reason === 'hook_stopped' && helm.takeCompaction();
      this.isUnderway = starts || helm.isCompacting;
      if (!starts && !isOver) return false;
      decoder.interimResult(line);
      if (isOver) void pilot.attempt(() => helm.compacted(this.failure)).then(() => traffic.say(helm.takePrompt()));
      else traffic.say('/compact');
      this.failure = UNCONFIRMED;
      return true;
    }
    if (!helm.isCompacting) return false;
    if (line.subtype === 'compact_boundary') this.failure = undefined;
    this.failure = asString(line.compact_error) ?? this.failure;
    return (line.type === 'user' || line.type === 'assistant') && !line.parent_tool_use_id;
  }
}
