const CAPACITY = 1000;

/** A map that forgets its oldest keys, so that a stream of any length is decoded in bounded memory. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    // Many at once, because finding the oldest key means stepping over every deleted one.
    if (this.size >= 2 * CAPACITY) for (const old of [...this.keys()].slice(0, CAPACITY)) this.delete(old);
    return super.set(key, value);
  }
}
