import { termsOf } from './terms.js';

/** Words of one subject in software work. A goal and a skill often name the same subject with different ones. */
const SUBJECTS = [
  'auth authentication authorization login oauth oidc jwt sso session identity',
  'permission privilege rbac iam authorization',
  'security harden vulnerability threat owasp',
  'vulnerability cve advisory sbom',
  'secret credential vault',
  'privacy gdpr pii consent',
  'accessibility wcag aria keyboard',
  'internationalization localization translation locale',
  'e2e browser playwright selector',
  'test mock fixture stub coverage assertion',
  'load stress throughput capacity',
  'evaluation benchmark',
  'debug diagnose troubleshoot',
  'review audit assessment',
  'refactor cleanup debt legacy',
  'performance latency profiling bottleneck speed',
  'observability monitoring metrics tracing logging alert telemetry dashboard',
  'reliability slo sli sre availability',
  'incident outage postmortem runbook',
  'ci cd pipeline',
  'deploy release rollout rollback canary',
  'infrastructure iac provisioning',
  'container docker kubernetes',
  'database sql schema query relational',
  'queue event messaging async webhook',
  'transaction saga idempotent retry',
  'api rest endpoint openapi',
  'frontend ui component',
  'responsive layout css',
  'retrieval rag embedding vector',
  'seo metadata sitemap crawl',
  'documentation readme changelog',
];

let subjects: string[][] | undefined;

export function relatedTerms(term: string): string[] {
  subjects ??= SUBJECTS.map(termsOf);
  return subjects
    .filter((subject) => subject.includes(term))
    .flatMap((subject) => subject.filter((other) => other !== term));
}
