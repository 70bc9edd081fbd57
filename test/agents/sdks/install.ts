import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { CACHE } from '../../rig/install.js';
import { recentNode } from '../../rig/recent-node.js';
import { ROOT } from '../../support/aac.js';

/** They are large, so they are no dependencies of the project: only these tests fetch them. */
const SDKS = {
  '@ai-sdk/anthropic': '4.0.119',
  '@ai-sdk/openai': '4.0.133',
  '@anthropic-ai/claude-agent-sdk': '0.3.358',
  '@langchain/anthropic': '1.6.6',
  '@langchain/core': '1.5.1',
  '@langchain/langgraph': '1.7.5',
  '@langchain/openai': '1.8.5',
  '@openai/agents': '0.20.0',
  '@types/node': '22',
  ai: '7.1.5',
  // What npm gives on Node 20.
  'ai-6': 'npm:ai@6.0.347',
  'ai-6-openai': 'npm:@ai-sdk/openai@3.0.141',
  langchain: '1.6.7',
  zod: '4.6.7',
};
/** Programs that differ from another only in their packages: the source, and what is replaced in it. */
const VARIANTS = {
  'ai-6': ['ai', { "'ai'": "'ai-6'", '@ai-sdk/openai': 'ai-6-openai' }],
  'ai-anthropic': ['ai', { openai: 'anthropic' }],
  'langchain-anthropic': ['langchain', { openai: 'anthropic', OpenAI: 'Anthropic' }],
} as const;
// The mark is made last, and checked under the lock, because another test may have been installing.
const INSTALL = `
[ "$(cat whole 2>/dev/null)" = "$1" ] && exit
printf %s "$1" > package.json
npm install --ignore-scripts --no-audit --no-fund
cp package.json whole`;

/** A user's project with the SDKs and the built aac in its node_modules, and the examples and the test programs in it. */
export async function projectWithSdks() {
  const node = await recentNode();
  const prefix = join(CACHE, 'agent-sdks');
  mkdirSync(prefix, { recursive: true });
  const manifest = JSON.stringify({ private: true, dependencies: SDKS });
  const env = { PATH: `${dirname(node)}:${process.env.PATH}` };
  await execa('flock', ['install.lock', 'sh', '-ec', INSTALL, 'sh', manifest], { cwd: prefix, env });

  const folder = mkdtempSync(join(prefix, 'project-'));
  const aac = join(folder, 'node_modules/aac-proxy');
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(aac, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(aac, 'node_modules'));
  cpSync(join(ROOT, 'examples/sdks'), join(folder, 'examples'), { recursive: true });
  cpSync(join(import.meta.dirname, 'programs'), folder, { recursive: true });
  for (const [name, [source, changes]] of Object.entries(VARIANTS)) {
    let program = readFileSync(join(folder, `${source}.ts`), 'utf8');
    for (const [from, to] of Object.entries(changes)) program = program.replaceAll(from, to);
    writeFileSync(join(folder, `${name}.ts`), program);
  }
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  return { node, folder, aac, remove: () => rmSync(folder, { recursive: true }) };
}
