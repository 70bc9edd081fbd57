/** Vitest's commands that run no tests, or that read `--reporter` in another way. */
const OTHER_COMMANDS = ['bench', 'list', 'init', 'complete'];

/** Vitest is made of ES modules, which cannot be listened to, so it is given one more reporter. */
export function addVitestReporter(reporter: string): void {
  if (OTHER_COMMANDS.includes(process.argv[2] ?? '')) return;
  const dashes = process.argv.indexOf('--');
  process.argv.splice(dashes === -1 ? process.argv.length : dashes, 0, `--reporter=${reporter}`);
}
