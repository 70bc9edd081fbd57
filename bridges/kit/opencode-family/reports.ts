import type { JsonObject } from '../../../protocol/json.js';

/** Holds the socket of the run that the plugin reports to. Without it the plugin does nothing. */
export const SOCKET_VARIABLE = 'AAC_OPENCODE_SOCKET';

/** A model as `provider/model`, at one of its variants. */
export type ModelChoice = { model: string; variant?: string };

/** A model that OpenCode can use, with the names of its variants. */
export type CatalogEntry = { id: string; variants: string[] };

/** What the plugin tells aac of one session. Reports of a session arrive in order. */
export type Report =
  | { report: 'session'; parent?: string; cwd?: string }
  | { report: 'catalog'; models: CatalogEntry[] }
  | ({ report: 'prompt'; text: string } & ModelChoice)
  | ({ report: 'request'; agent: string; lostNote: boolean } & ModelChoice)
  | { report: 'tool'; part: JsonObject }
  | { report: 'part'; part: JsonObject }
  | { report: 'retry' | 'switch_failed'; detail: string }
  | { report: 'idle' }
  | { report: 'error'; error: unknown };

/** What the plugin is to do. An empty one means "go on". */
export type Order = {
  /** Use this model from now on. */
  use?: ModelChoice;
  /** Show this to the model. */
  text?: string;
  /** Do not run the tool, and give the model this reason. */
  veto?: string;
  /** Do not send the request. */
  stop?: boolean;
};

/** Parts that need no answer travel with the next report, which saves round trips. */
export type Payload = Report & { session: string; earlierParts: JsonObject[] };

/** Carries a report to aac. It never rejects, and gives `{}` when aac cannot be reached. */
export type Transport = (payload: Payload) => Promise<Order>;
