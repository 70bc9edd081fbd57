import { createInterface } from 'node:readline';
import { plainText } from '../../system/text/plain-text.js';
import { applyPlan, refuseIfInterrupted } from './apply.js';
import { type ChangeSummary, describeChange } from './describe.js';
import type { Plan } from './plan.js';
import { ChangeRefused } from './refusal.js';

/** The flags of every command that changes the user's files, in yargs' form. */
export const CONSENT_OPTIONS = {
  'dry-run': { type: 'boolean', describe: 'Show the plan and write nothing' },
  yes: { type: 'boolean', describe: 'Apply without asking' },
  approve: { type: 'string', requiresArg: true, describe: 'Apply only if the plan has this digest' },
  json: { type: 'boolean', describe: 'Print JSON; never ask' },
} as const;

export interface Consent {
  dryRun?: boolean;
  yes?: boolean;
  approve?: string;
  json?: boolean;
}

export interface Terminal {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: NodeJS.WritableStream & { isTTY?: boolean };
}

export interface ChangeReport {
  status: 'unchanged' | 'planned' | 'declined' | 'applied';
  digest: string;
  changes: ChangeSummary[];
  backup?: string;
}

export interface Review extends Consent {
  /** Shown in place of the diffs, which the report then lacks. */
  overview?: string;
  terminal?: Terminal;
}

/** Shows a plan, gets consent and applies it. With `json` it prints nothing: the caller prints the report. */
export async function reviewAndApply(home: string, plan: Plan, review: Review): Promise<ChangeReport> {
  const terminal = review.terminal ?? process;
  const say = (text: string): unknown => review.json || terminal.stdout.write(`${plainText(text)}\n`);
  const report = { digest: plan.digest, changes: review.overview ? [] : plan.changes.map(describeChange) };
  refuseIfInterrupted(home);
  if (plan.changes.length === 0) {
    if (!review.dryRun) applyPlan(home, plan);
    say('Nothing to change.');
    return { status: 'unchanged', ...report };
  }
  say(review.overview ?? report.changes.map(({ diff }) => diff).join('\n\n'));
  say(`\nPlan ${plan.digest}`);
  if (review.dryRun) return { status: 'planned', ...report };
  if (!(await hasConsent(plan, review, terminal))) {
    say('Nothing was changed.');
    return { status: 'declined', ...report };
  }
  const { changed, backup } = applyPlan(home, plan);
  const count = plan.changes.length;
  say(`Changed ${count} ${count === 1 ? 'file' : 'files'}.${backup ? ` Backup: ${backup}` : ''}`);
  return { status: changed ? 'applied' : 'unchanged', ...report, backup };
}

/** The typed line in lower case. */
export async function ask(question: string, terminal: Terminal): Promise<string> {
  return (await askLine(question, terminal)).toLowerCase();
}

/** Empty when the input ends or the user interrupts. */
export async function askLine(question: string, { stdin, stdout }: Terminal): Promise<string> {
  const lines = createInterface({ input: stdin, output: stdout });
  const answer = await new Promise<string>((resolve) =>
    lines.on('close', () => resolve('')).question(question, resolve),
  );
  lines.close();
  return answer.trim();
}

async function hasConsent(plan: Plan, { approve, yes, json }: Consent, terminal: Terminal): Promise<boolean> {
  if (approve !== undefined && approve !== plan.digest) {
    throw new ChangeRefused(
      `this is not the plan that was approved: its digest is ${plan.digest}; review it again with --dry-run`,
    );
  }
  if (approve !== undefined || yes) return true;
  if (json || !terminal.stdin.isTTY || !terminal.stdout.isTTY) {
    throw new ChangeRefused(`nothing was changed; to go ahead, add --yes or --approve ${plan.digest}`);
  }
  return /^y(?:es)?$/.test(await ask('Apply it? [y/N] ', terminal));
}
