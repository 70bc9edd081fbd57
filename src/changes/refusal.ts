/** A change that was not made, for a reason that the user can mend. */
export class ChangeRefused extends Error {}
