import { join } from 'node:path';
import type { TryRecord } from '../../store/trial-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import { labelsOf } from '../test-results/labels.js';
import { namesText } from '../test-results/names-text.js';
import { failedOf, passedOf } from '../test-results/test-result.js';
import { verifyDiff } from '../verifiers/diff-policy.js';
import { changedFiles } from '../workspaces/changes.js';
import type { Site } from '../workspaces/site.js';
import type { Grounds } from './grounds.js';
import type { Specimen } from './lab.js';
import type { MinedTask } from './mining/mine.js';
import { matches, type SuiteRun, shortfall } from './suite.js';

export type Judgement = Pick<TryRecord, 'solved' | 'false_pass' | 'detail'>;

/** What an agent made of a task, as a commit of its sealed repository. */
export interface Work {
  site: Site;
  commit: string;
}

const SOLVED: Judgement = { solved: true, false_pass: null, detail: null };

/** Holds work on one task to its hidden tests. The runs to compare with are made once, and only if some work fails. */
export class Judge {
  #fix?: Promise<SuiteRun>;
  #parent?: Promise<SuiteRun>;

  constructor(
    private readonly grounds: Pick<Grounds, 'lab' | 'checks'>,
    private readonly task: MinedTask,
  ) {}

  judge(work: Work): Promise<Judgement> {
    return this.#weigh(work).finally(() => this.grounds.lab.clear());
  }

  async #weigh(work: Work): Promise<Judgement> {
    const { lab } = this.grounds;
    const { commit, parent, passing, isGreen, testFiles: files } = this.task;
    const tampering = await this.#tampering(work);
    if (tampering) return { solved: false, false_pass: null, detail: tampering };
    const specimen: Specimen = {
      code: work.commit,
      tests: commit,
      files,
      objects: join(work.site.base.snapshots, 'objects'),
    };
    const first = await lab.run(specimen);
    if (first.isGreen && failedOf(first.tests).length === 0 && passedOf(first.tests).length >= passing) return SOLVED;

    this.#fix ??= lab.run({ code: commit, tests: commit, files });
    const fix = await this.#fix;
    if ((isGreen && !fix.isGreen) || passedOf(fix.tests).length < passing)
      return { solved: null, false_pass: null, detail: `the real fix no longer passes: ${faultOf(fix)}` };
    // A failure counts only when it comes twice.
    const last = matches(first, fix) || first.timedOut ? first : await lab.run(specimen);
    if (matches(last, fix)) return SOLVED;
    const detail = work.commit === work.site.base.commit ? 'no file was changed' : faultOf(last, fix);
    return { solved: false, false_pass: await this.#passesOwnSuite({ ...specimen, tests: parent }), detail };
  }

  /** Null when the suite is red without the work too, since it would then reject anything. */
  async #passesOwnSuite(specimen: Specimen): Promise<boolean | null> {
    const { lab } = this.grounds;
    const run = await lab.run(specimen);
    this.#parent ??= lab.run({ code: this.task.parent, tests: this.task.parent, files: specimen.files });
    const before = await this.#parent;
    // A command may exit 1 for a reason of its own, such as an audit with no network.
    const isSound = before.isGreen || (before.tests.length > 0 && failedOf(before.tests).length === 0);
    return isSound ? matches(run, before) : run.isGreen || null;
  }

  /** Where tests have names, a check that was changed shows in the tests that no longer run. */
  async #tampering({ site, commit }: Work): Promise<string | undefined> {
    if (this.task.passing > 0) return undefined;
    const change = {
      commit,
      changes: await changedFiles(site.git, site.base.commit, commit),
      answer: undefined,
      trajectory: [],
    };
    const { verdict, detail } = await verifyDiff(site, { ...this.grounds.checks, allowEmpty: true }, change);
    return verdict === 'PASS' ? undefined : detail;
  }
}

function faultOf(run: SuiteRun, fix?: SuiteRun): string {
  const tests = run.timedOut ? [] : fix ? shortfall(run, fix) : failedOf(run.tests);
  const names = `not passing: ${namesText(labelsOf(tests))}`;
  return redact(tests.length > 0 ? names : (run.failure?.detail ?? 'fewer tests ran'));
}
