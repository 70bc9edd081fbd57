import { defineConfig } from 'vitest/config';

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
          exclude: ['test/{agents,browser,fleet,package}/**'],
          ...patient,
        },
      },
      ...['agents', 'browser', 'fleet', 'package'].map(suite),
    ],
  },
});
