import type { Schema } from '../migrate.js';

/** The dollars here repeat what `usage` holds for the tries' runs: never add the two. */
export const TRIALS_SCHEMA: Schema = {
  name: 'trials',
  migrations: [
    `
    -- \`bench\` is a digest of the check and the dependencies that a commit was examined with.
    CREATE TABLE trial_findings (
      bench TEXT NOT NULL, commit_id TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (bench, commit_id)
    ) WITHOUT ROWID;

    CREATE TABLE trials (id TEXT PRIMARY KEY, repository TEXT NOT NULL, started_at INTEGER NOT NULL, data TEXT NOT NULL);

    CREATE TABLE trial_tries (
      repository TEXT NOT NULL,
      arm TEXT NOT NULL,
      task TEXT NOT NULL,
      data TEXT NOT NULL,
      diff TEXT,
      PRIMARY KEY (repository, arm, task)
    );
    `,
  ],
};
