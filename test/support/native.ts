/** Lines of the native protocol, for scripts. */
const line = (type: string, fields: object = {}) => ({ aac: 1, type, ...fields });

export const TIERS = [
  { id: 's', tier: 'small' },
  { id: 'l', tier: 'large' },
  { id: 'f', tier: 'frontier' },
];

export const hello = (fields: object = { models: TIERS }) => line('hello', fields);
export const goal = (text: string) => line('goal', { text });
export const decide = (fields: object = {}) => line('decide', fields);
export const usage = (fields: object) => line('usage', fields);
export const outcome = (ok: boolean, fields: object = {}) => line('outcome', { ok, ...fields });
export const end = (ok = true) => line('end', { ok });
export const event = line;

export function call(input: unknown, result: object = { ok: true, output: 'fine' }, name = 'bash') {
  return [line('tool', { id: 't', name, input }), line('tool_result', { id: 't', ...result })];
}

export const times = <T>(count: number, make: (index: number) => T | T[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat() as T[];

/** A command that runs a script in Node, with `say(line)` to print and `await ask(fields)` to get a decision. */
export function nodeAgent(script: string) {
  const prelude = `
    import { createInterface } from 'node:readline';
    import { setTimeout as sleep } from 'node:timers/promises';
    const say = (line) => console.log(JSON.stringify({ aac: 1, ...line }));
    let input;
    const nextLine = async () => (await (input ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]()).next()).value;
    const ask = async (fields) => (say({ type: 'decide', ...fields }), JSON.parse(await nextLine()));
    const hang = () => sleep(600000);`;
  return [process.execPath, '--input-type=module', '-e', `${prelude}\n${script}\nprocess.stdin.destroy();`];
}
