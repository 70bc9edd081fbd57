import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';

/** Starts an ACP agent in a rig workspace, behind `aac proxy FLAGS` unless they are null, and connects a real client. */
export async function openEditor(workspace, flags: string[] | null, command: string[], options) {
  const summary = join(workspace.root, 'summary.json');
  const proxy = flags ? ['aac', 'proxy', '--summary', summary, ...flags, '--'] : [];
  const { child, result, soFar } = workspace.start([...proxy, ...command], options);
  const toAgent = Writable.toWeb(child.stdin);
  const fromAgent = Readable.toWeb(child.stdout).pipeThrough(new TextEncoderStream());
  const { agent } = client({ name: 'test-editor' })
    .onNotification('session/update', () => {})
    .onRequest('session/request_permission', ({ params }) => ({
      outcome: { outcome: 'selected', optionId: params.options.find(({ kind }) => kind === 'allow_once').optionId },
    }))
    .connect(ndJsonStream(toAgent, fromAgent));
  await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} });

  return {
    soFar,
    async newSession() {
      const { sessionId } = await agent.request('session/new', { cwd: workspace.project, mcpServers: [] });
      return (text: string) => agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    },
    /** Waits for a run that ends by itself. */
    async exited() {
      const run = await result;
      const lines = run.stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
      const responses = lines.filter((line) => line.method === undefined);
      return { ...run, responses, summary: flags && JSON.parse(workspace.read(summary)) };
    },
    close() {
      child.stdin.end();
      return this.exited();
    },
  };
}
