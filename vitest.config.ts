import { defineConfig } from 'vitest/config';

const OWN_SUITES = 'test/{agents,browser,fleet,package}/**';
/** Offline too, but left to `npm run test:slow`, so that `npm test` stays short. */
const SLOW = 'test/**/*.slow.test.ts';
// Most tests spawn real processes, so the time limits only catch hangs.
const patient = { testTimeout: 90_000, hookTimeout: 90_000 };
const suite = (name: string) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 300_000, hookTimeout: 900_000 },
});

export default defineConfig({
  test: {
    globalSetup: ['test/build-once.ts'],
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'offline',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [OWN_SUITES, SLOW],
          ...patient,
        },
      },
      { test: { name: 'slow', include: [SLOW], exclude: [OWN_SUITES], testTimeout: 300_000, hookTimeout: 300_000 } },
      ...['agents', 'browser', 'fleet', 'package'].map(suite),
    ],
  },
});
