const names = (list: string): ReadonlySet<unknown> => new Set(list.trim().split(/\s+/));

/** Lines of a stream or a transcript that say nothing about steps or spend. */
export const QUIET_TYPES = names(`
  active_goal auth_status command_lifecycle control_cancel_request control_request control_response conversation_reset
  keep_alive prompt_suggestion tool_progress tool_use_summary
  agent-name ai-title api-request api-request-blob api-request-route api-request-shape atis-latch attachment
  bridge-session call-started custom-title file-history-snapshot frame-link last-prompt mode permission-mode pr-link
  queue-operation relocated started summary tag tools-used worktree-state`);
