import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { NAME_SEPARATOR } from '../test-result.js';
import { messageOfFailure, REPORT_VARIABLE, reportTo, stopReportingInChildren } from './report.js';

interface Task {
  name: string;
  filepath?: string;
  tasks?: Task[];
  result?: { state?: string; errors?: unknown[] };
}

interface Reporter {
  onInit?(vitest: Vitest): unknown;
}

type Reference = string | [string, object?] | Reporter;
type ReporterClass = new (options?: object) => Reporter;

interface Vitest {
  config: { root: string };
  reporters: Reporter[];
  state: { getFiles(): Task[] };
  vite?: { config: { test?: { reporters?: Reference | Reference[] } } };
  server?: Vitest['vite'];
}

export default class ResultsReporter implements Reporter {
  readonly #report = reportTo(process.env[REPORT_VARIABLE] ?? '');
  #vitest?: Vitest;

  constructor() {
    stopReportingInChildren();
  }

  /** A reporter on the command line displaces those of the project's settings, so they are put back. */
  async onInit(vitest: Vitest): Promise<void> {
    this.#vitest = vitest;
    if (vitest.reporters.length > 1) return;
    const configured = [(vitest.vite ?? vitest.server)?.config.test?.reporters ?? []].flat() as Reference[];
    for (const reference of configured.length > 0 ? configured : ['default']) {
      const reporter = await createReporter(reference, vitest.config.root);
      vitest.reporters.push(reporter);
      await reporter.onInit?.(vitest);
    }
  }

  onTestRunEnd(): void {
    for (const file of this.#vitest?.state.getFiles() ?? []) this.#reportTask(file, [], file.filepath);
    this.#vitest = undefined;
  }

  /** The same, before Vitest 3. */
  onFinished(): void {
    this.onTestRunEnd();
  }

  #reportTask({ tasks, result }: Task, names: readonly string[], file: string | undefined): void {
    const test = { name: names.join(NAME_SEPARATOR) || (file ?? ''), file };
    const message = result?.errors?.map(messageOfFailure).join('\n');
    const status = result?.state === 'fail' ? 'failed' : result?.state === 'pass' ? 'passed' : 'skipped';
    if (tasks === undefined) this.#report({ ...test, status, message });
    else if (message) this.#report({ ...test, status: 'failed', message, isWhole: true });
    for (const task of tasks ?? []) this.#reportTask(task, [...names, task.name], file);
  }
}

async function createReporter(reference: Reference, root: string): Promise<Reporter> {
  const [name, options = {}] = Array.isArray(reference) ? reference : [reference];
  if (typeof name !== 'string') return name;
  const load = (id: string, from: string) => import(pathToFileURL(createRequire(from).resolve(id)).href);
  const vitest = realpathSync(process.argv[1] ?? '');
  const builtIn: Record<string, ReporterClass> =
    (await load('vitest/node', vitest)).ReportersMap ?? (await load('vitest/reporters', vitest)).ReportersMap;
  const Own: ReporterClass =
    builtIn[name] ?? (await load(name === 'html' ? '@vitest/ui/reporter' : name, `${root}/`)).default;
  return new Own(options);
}
