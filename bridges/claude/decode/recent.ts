const CAPACITY = 1000;

/** A map that forgets its oldest keys, so that a stream of any length is decoded in bounded memory. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    if (this.size >= CAPACITY && !this.has(key)) this.delete(this.keys().next().value ?? '');
    return super.set(key, value);
  }
}
