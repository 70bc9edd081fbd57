/** A map that forgets old keys, so that a long run needs no more memory than a short one. */
export interface Recent<Value> {
  current: Map<string, Value>;
  previous: Map<string, Value>;
  /** At least this many of the latest keys are kept. */
  capacity: number;
}

export function createRecent<Value>(capacity: number): Recent<Value> {
  return { current: new Map(), previous: new Map(), capacity };
}

export function recall<Value>(recent: Recent<Value>, key: string): Value | undefined {
  return recent.current.get(key) ?? recent.previous.get(key);
}

export function remember<Value>(recent: Recent<Value>, key: string, value: Value): void {
  if (recent.current.size >= recent.capacity) {
    recent.previous = recent.current;
    recent.current = new Map();
  }
  recent.current.set(key, value);
}
