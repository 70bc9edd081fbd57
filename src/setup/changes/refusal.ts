import { SetupError } from '../../system/setup-error.js';

/** A change that was not made, for a reason that the user can mend. */
export class ChangeRefused extends SetupError {}
