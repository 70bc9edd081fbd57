// Redraws the dashboard's pictures from sample data: npm run build && npx tsx test/browser/screenshot.ts
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeSampleStore } from '../endpoints/dashboard/sample-store.js';
import { launchChromium } from './chromium.js';

const home = mkdtempSync(join(tmpdir(), 'aac-screenshot-'));
await writeSampleStore(home, 30);
const server = spawn(process.execPath, ['dist/aac.cjs', 'serve', '--port', '0', '--json'], {
  env: { AAC_HOME: home },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const browser = launchChromium();
try {
  const [line] = await once(server.stdout, 'data');
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 1600 }, deviceScaleFactor: 1.5 });
  await page.goto(JSON.parse(String(line)).url);
  await page.getByRole('region', { name: 'Running now' }).waitFor();
  const last = await page.getByRole('region', { name: 'Savings' }).boundingBox();
  const clip = { x: 0, y: 0, width: 1280, height: (last?.y ?? 0) + (last?.height ?? 0) + 15 };
  await page.screenshot({ path: 'docs/images/dashboard.png', clip });
  await page.setViewportSize({ width: 1280, height: 590 });
  await page.getByRole('link', { name: 'Lost prompt cache', exact: true }).click();
  await page.getByRole('option', { name: 'Lost prompt cache', exact: true }).waitFor({ state: 'attached' });
  await page.getByRole('region', { name: 'Matching runs' }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/images/dashboard-runs.png' });
} finally {
  server.kill();
  await Promise.all([once(server, 'close'), (await browser).close()]);
  rmSync(home, { recursive: true });
}
