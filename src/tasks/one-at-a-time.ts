export type Queue = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Each piece of work starts when the one before it has ended, however it ended. */
export function oneAtATime(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work, work);
    last = result;
    return result;
  };
}
