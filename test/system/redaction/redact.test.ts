import { expect, test } from 'vitest';
import { createRedactor } from '../../../src/system/redaction/redact.js';
import { plainText } from '../../../src/system/text/plain-text.js';

const redact = createRedactor({ MY_TOKEN: 'from-the-env', SSH_AUTH_SOCK: '/run/agent.sock', MAX_TOKENS: '12345678' });

test.each([
  ['echo from-the-env', 'echo [redacted]'],
  [`use sk-${'a'.repeat(24)} now`, 'use [redacted] now'],
  ['{"password": "hunter2x"}', '{"password": "[redacted]"}'],
  ['DB_PASSWORD=hunter2x make', 'DB_PASSWORD=[redacted] make'],
  ['postgres://me:pw@db/app', 'postgres://me:[redacted]@db/app'],
  ['ls /run/agent.sock 12345678 task-list-of-many-things', 'ls /run/agent.sock 12345678 task-list-of-many-things'],
])('redacts %s', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

const body = 'A1'.repeat(20);

test.each([
  ...'sk- sk_live_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_ xoxa- xoxb- xoxp- xoxr- xoxs- AIza'
    .split(' ')
    .map((prefix) => prefix + body),
  `AKIA${body.slice(0, 16)}`,
  `ASIA${body.slice(0, 16)}`,
  `eyJ${body}.${body}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${body}`,
])('masks the token %j with nothing around it', (token) => {
  expect(redact(token)).toBe('[redacted]');
});

test('masks a value behind each label, in either case and however it is quoted', () => {
  const names = ['apikey', 'api-key', 'my_key', 'token', 'secret', 'passwd', 'password', 'credential', 'credentials'];
  const labels = [
    ...names.flatMap((name) => ['=', ':', ' = ', '": "', "':'", '\\" :\\"'].map((sign) => name + sign)),
    ...['--api-key ', '--token ', '--secret ', '--password ', 'bearer ', 'basic '],
  ];
  for (const label of labels.flatMap((text) => [text, text.toUpperCase()])) {
    expect(redact(`${label}${body}`)).toBe(`${label}[redacted]`);
  }
});

test('leaves nothing that a terminal would act on', () => {
  expect(plainText('a\x1b[2Jb\x1b]0;title\x07c\x1b]52;c;aGk=\x1b\\d\x9b31me\r\x08\nf\tg')).toBe('abcde\nf\tg');
});
