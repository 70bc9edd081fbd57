import { expect, onTestFinished, test, vi } from 'vitest';
import { sharedIdentity } from '../../../src/runs/team/repository.js';
import { normaliseRemote } from '../../../src/system/repository.js';

const nameOf = (url: string) => sharedIdentity(normaliseRemote(url));

test.each([
  'https://example.test/360/shop.git',
  'git@example.test:360/shop.git',
  'example.test:/360/shop',
  'ssh://git@example.test:2222/360/shop.git/',
  'git+ssh://git@Example.Test/360/Shop.GIT',
  'https://dev:token@www.example.test:8443/360//shop/',
  'ssh://git@ssh.example.test:443/360/shop.git',
  '"git://example.test/360/shop"',
  'example.test/360/shop',
])('%s is example.test/360/shop', (url) => {
  expect(nameOf(url)).toBe('example.test/360/shop');
});

test.each([
  'https://acme@dev.azure.com/acme/web/_git/shop',
  'git@ssh.dev.azure.com:v3/acme/web/shop',
  'https://acme.visualstudio.com/web/_git/shop',
])('%s is one repository of Azure DevOps', (url) => {
  expect(nameOf(url)).toBe('dev.azure.com/acme/web/_git/shop');
});

test("a short name from git's settings stands for its host", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('GIT_CONFIG_PARAMETERS', "'url.https://example.test/.insteadof=forge:'");
  expect(nameOf('forge:acme/shop')).toBe('example.test/acme/shop');
});

test('other owners, and a host whose own name is ssh, stay apart', () => {
  const urls = ['git@a.test:1/shop', 'git@a.test:2/shop', 'git@a.test:shop', 'git@ssh.test:1/shop', 'git@[::1]:1/shop'];
  expect(urls.map(nameOf)).toEqual([
    'a.test/1/shop',
    'a.test/2/shop',
    'a.test/shop',
    'ssh.test/1/shop',
    '[::1]/1/shop',
  ]);
});
