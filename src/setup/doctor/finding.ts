export interface Finding {
  /** What was checked, such as `store` or a harness's name. */
  check: string;
  /** `advice` is something that works as it is, and could do more. */
  status: 'ok' | 'advice' | 'problem';
  detail: string;
  /** The command that mends it. */
  remedy?: string;
}

export function ok(check: string, detail: string): Finding {
  return { check, status: 'ok', detail };
}

export function advice(check: string, detail: string, remedy: string): Finding {
  return { check, status: 'advice', detail, remedy };
}

export function problem(check: string, detail: string, remedy: string): Finding {
  return { check, status: 'problem', detail, remedy };
}
