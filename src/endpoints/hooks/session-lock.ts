import { withLock } from '../../system/lock.js';

/** The hooks of one session take turns, in any number of processes. Gives `undefined` when no turn came in time. */
export const withSessionLock: typeof withLock = (session, waitMs, work) =>
  withLock(`${session}.held-by-`, waitMs, work);
