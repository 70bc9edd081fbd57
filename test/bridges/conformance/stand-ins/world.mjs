// What every stand-in shares: a scripted model, tools that only note that they ran, and the ways to reach aac.
import { appendFileSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const { calls, diesOnMessage } = JSON.parse(process.env.SCRIPT);
const heard = [];

export const args = process.argv.slice(2);
export const PROMPT = 'Fix the build';
export const USAGE = { input: 90, output: 10 };

export const flag = (...names) => args[args.findLastIndex((word) => names.includes(word)) + 1 || -1];
export const say = (line) => console.log(JSON.stringify(line));
export const append = (path, line) => appendFileSync(path, `${JSON.stringify(line)}\n`);

/** Puts a text into the model's context. */
export function hear(text) {
  if (!text || text === PROMPT) return;
  if (diesOnMessage) process.exit(1);
  heard.push(text);
}

/** One request to the provider. The main agent's reply has the script's next call, until there is none left. */
export function request({ model, effort, agent = 'main' }) {
  const earlier = readFileSync(process.env.JOURNAL, 'utf8').split('"agent":"main"').length - 1;
  append(process.env.JOURNAL, { agent, model, effort, heard: heard.join('\n') });
  const name = agent === 'main' ? calls[earlier] : undefined;
  const id = `${agent}-${earlier}`;
  return { id, call: name && { id: `call-${id}`, subagent: name === 'shell' ? undefined : name } };
}

export function run(call) {
  append(process.env.JOURNAL, { ran: call.subagent ?? 'shell' });
  return `output of ${call.id}`;
}

/** Sends a hook's payload as aac's hook program would. The socket is the last word of its command. */
export function askHook(command, payload) {
  return new Promise((resolve) => {
    const socket = connect(command.split(' ').at(-1).replaceAll("'", ''));
    createInterface({ input: socket }).once('line', (line) => {
      socket.destroy();
      resolve(JSON.parse(line));
    });
    socket.write(`${JSON.stringify(payload)}\n`);
  });
}

/** Handles each line of stdin, and exits at its end. */
export function onInput(handle) {
  createInterface({ input: process.stdin })
    .on('line', (line) => handle(JSON.parse(line)))
    .on('close', () => process.exit(0));
}

/** The stand-in's own requests, which wait for a response. */
export function questions() {
  const waiting = new Map();
  return {
    ask: (build) =>
      new Promise((resolve) => {
        const id = `q${waiting.size}`;
        waiting.set(id, resolve);
        say(build(id));
      }),
    answer: (id, response) => waiting.get(id)?.(response),
  };
}
