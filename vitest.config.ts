import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/support/seed.ts'], isolate: false };

export default defineConfig({
  test: {
    // Vitest leaves one core idle by default, which is half of a small runner.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/contracts/**'],
          // It imports JSON in a way that only a bundler takes.
          server: { deps: { inline: ['@actions/workflow-parser'] } },
          testTimeout: 300_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'contracts',
          include: ['test/contracts/**/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
