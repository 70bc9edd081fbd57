import { expect, test } from 'vitest';
import { describeChange } from '../../../src/setup/changes/describe.js';
import { makePlan } from '../../../src/setup/changes/plan.js';

const diffOf = (path: string, before: string | null, after: string) =>
  makePlan('test', [{ path, before, after }]).changes.map(describeChange)[0].diff;

test.each([
  ['a.json', '{"env":{"A":"canary","B":["canary",{"c":"canary"}]},"model":"shown"}'],
  ['a.json', '{\r\n"apiKey":\r\n  "can\\"ary canary",\r\n"model": "shown"\r\n}'],
  ['a.json', '{"args": ["--api-key", "canary", "shown"]}'],
  ['a.jsonc', '{\n// "password": "canary",\n/* "env": {\n"A": "canary" } */\n"model": "shown"}'],
  ['a.jsonc', '{\n// "headers": {\n//   "A": "canary"\n// },\n"model": "shown"}'],
  ['a.toml', '[servers.x.env]\nA = "canary" # was canary\nB = \'canary\'\n[other]\nmodel = "shown"'],
  ['a.toml', 'http_headers = { A = "canary" }\nsecret = """\ncanary\n[x]\ncanary"""\nmodel = "shown"'],
  ['a.toml', 'x.env.A = "canary"\ntokens = [\n  "canary",\n  "canary",\n]\nmodel = "shown"'],
  ['a.toml', '"env".A = "canary"\nx."env"."B" = "canary"\nmodel = "shown"'],
  ['a.json', '{"url": "https://me:canary@example.com", "model": "shown"}'],
  ['a.js', '-----BEGIN PRIVATE KEY-----\ncanary\ncanary\n-----END PRIVATE KEY-----\n"shown"'],
  ['a.toml', '# [x.env]\n# A = "canary"\nmodel = "shown"'],
])('masks the secrets of %s: %j', (path, text) => {
  const diff = diffOf(path, null, text);
  expect(diff).not.toContain('canary');
  expect(diff).toContain('"shown"');
});

test('masks context lines whose key is outside the hunk', () => {
  const lines = ['{', '"env": {', ...[...'ABCDE'].map((name) => `"${name}": "canary",`), '},'];
  expect(diffOf('/a.json', `${lines.join('\n')}\n}\n`, `${lines.join('\n')}\n"hooks": 1\n}\n`).split('\n')).toEqual([
    '--- /a.json',
    '+++ /a.json',
    '@@ -6,4 +6,5 @@',
    ' "D": "[redacted]",',
    ' "E": "[redacted]",',
    ' },',
    '+"hooks": 1',
    ' }',
  ]);
});
