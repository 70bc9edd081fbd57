import type { InferredOptionTypes } from 'yargs';
import {
  LIMIT_OPTIONS,
  QUOTA_OPTION,
  ROUTING_OPTIONS,
  TRUST_OPTION,
  TUNED_OPTION,
  textFlag,
  VIEW_OPTIONS,
} from '../flags.js';

export const PROXY_OPTIONS = {
  ...LIMIT_OPTIONS,
  ...QUOTA_OPTION,
  steer: {
    type: 'boolean',
    describe: "Act through the harness's control channel. --no-steer also keeps answers from a native agent",
    group: 'Decisions:',
  },
  ...TUNED_OPTION,
  ...ROUTING_OPTIONS,
  reuse: { type: 'boolean', describe: '--no-reuse offers a native agent no earlier result', group: 'Decisions:' },
  summary: textFlag('Write the summary to this file, as JSON', 'Output:'),
  record: textFlag('Keep the raw stream, with timing, in this file', 'Output:'),
  ...VIEW_OPTIONS,
  bridge: textFlag('The format of the stream, instead of detecting it'),
  ...TRUST_OPTION,
} as const;

export type ProxyFlags = InferredOptionTypes<typeof PROXY_OPTIONS>;
