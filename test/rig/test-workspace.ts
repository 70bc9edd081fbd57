import { onTestFinished } from 'vitest';
import type { AgentCli } from './agents/agent-cli.js';
import { openWorkspace, type Workspace } from './workspace.js';

/** A workspace that is closed when the current test ends. */
export async function testWorkspace(cli: AgentCli, ...others: AgentCli[]): Promise<Workspace> {
  const workspace = await openWorkspace(cli, ...others);
  onTestFinished(workspace.close);
  return workspace;
}
