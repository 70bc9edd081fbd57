import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../src/store/database.js';
import { history } from '../history/tuning/sessions.js';
import { type AgentCli, claude, codex, gemini, kilo, opencode, testWorkspace } from '../rig/index.js';
import { longJob } from '../rig/long-job.js';

interface Harness {
  cli: AgentCli;
  command: string;
  shell: string;
  file: string;
  model?: string;
}

const HARNESSES: Harness[] = [
  { cli: claude, command: 'claude -p "Do the job." --model opus', shell: 'Bash', file: '~/.claude/settings.json' },
  { cli: codex, command: 'codex exec -m $LARGE "Do the job."', shell: 'shell', file: '~/.codex/config.toml' },
  {
    cli: opencode,
    command: 'opencode run --title Job "Do the job."',
    shell: 'bash',
    file: '~/.config/opencode/opencode.json',
    model: opencode.small,
  },
  { cli: kilo, command: 'kilo run "Do the job."', shell: 'bash', file: '~/.config/kilo/kilo.json', model: kilo.small },
  {
    cli: gemini,
    command: 'gemini -y -m $SMALL -p "Do the job."',
    shell: 'run_shell_command',
    file: '~/.gemini/settings.json',
  },
];

/** A workspace whose store holds long sessions of this harness, with large results and long pauses. */
async function withHistory({ cli, shell, file, model }: Harness) {
  const workspace = await testWorkspace(cli);
  const home = join(workspace.home, 'aac');
  workspace.env.AAC_HOME = home;
  const logs = history({ tool: shell, steps: 80, pauseEvery: 8, promptEvery: cli === gemini ? 2 : undefined });
  for (const [name, text] of Object.entries(logs)) workspace.write(`~/${name}`, text);
  await workspace.run('aac import ~/logs');
  const db = openDatabase(home);
  db.prepare('UPDATE usage SET harness = ?, model = coalesce(?, model)').run(cli.name, model ?? null);
  db.prepare('UPDATE request_sizes SET harness = ?').run(cli.name);
  db.close();
  if (model) {
    workspace.write('aac.yaml', `prices: { ${model}: { input: 3, output: 15, cache_read: 0.3 } }\n`);
    const settings = JSON.parse(workspace.read(file));
    settings.provider.mock.models.cheap.limit.context = 1_000_000;
    // OpenCode would add this by itself.
    workspace.write(file, { $schema: 'https://opencode.ai/config.json', ...settings });
  }
  const [{ settings }] = JSON.parse((await workspace.run('aac tune --json')).stdout).harnesses;
  return { workspace, settings };
}

describe.each(HARNESSES)('$cli.name', (harness) => {
  test.each(['--apply', '--tuned'])('a long session follows the settings under %s, and finishes', async (how) => {
    const { workspace, settings } = await withHistory(harness);
    expect(settings).toMatchObject({ compact_at: 130_000, tool_output_tokens: 2000 });
    const before = workspace.read(harness.file);
    if (how === '--apply') expect((await workspace.run('aac tune --apply --yes')).exitCode).toBe(0);
    const { scenario, compactedAt } = longJob();
    const command = how === '--apply' ? harness.command : `aac proxy --tuned -- ${harness.command}`;
    const { exitCode, stdout, stderr, steps } = await workspace.run(command, { scenario });

    expect(exitCode, stderr).toBe(0);
    expect(stdout).toContain('The job is done.');
    const rows = steps[1]?.text.match(/row \d+ of a long/g)?.length;
    expect(rows).toBeGreaterThan(10);
    expect(rows).toBeLessThan(230);
    // Gemini CLI compacts only between a person's prompts.
    if (harness.cli !== gemini) expect(compactedAt).toEqual([140_000]);
    if (harness.cli === claude) expect(JSON.stringify(steps[1]?.body)).toContain('"ttl":"1h"');
    if (how === '--apply') await workspace.run('aac tune --undo --yes');
    expect(workspace.read(harness.file)).toBe(before);
  });
});
