import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { readEvent } from '../../../bridges/native/read-event.js';
import type { Bridge } from '../../../protocol/bridge.js';
import { asAmount, asObject, asString, type JsonObject } from '../../../protocol/json.js';
import type { SystemEvent } from '../../controller/log.js';
import { SetupError } from '../../system/setup-error.js';
import { Connection } from '../connection.js';
import type { Run } from '../loop/run.js';
import type { Ending } from '../loop/summarise.js';
import { type Row, readNdjson } from '../streams/read-ndjson.js';
import { RECORDED_FACTS, RECORDING_VERSION } from '../streams/recording.js';
import { outcomeOf } from '../supervise.js';

/** The pace of a file that has no timing. */
const UNTIMED_STEP_MS = 500;
/** Wire logs that hold no clock of their own start here, since 0 means "no time yet". */
const WIRE_EPOCH = 1;

export interface ReplayOptions {
  bridges: readonly Bridge[];
  bridge?: Bridge;
  maxLineBytes: number;
  /** 1 is the recorded pace. Without it, the replay is instant. */
  speed?: number;
}

/** Feeds a recording, a harness's output or log, or a two-way wire log through the loop, until it ends or is stopped. */
export async function replayStream(run: Run, source: Readable, options: ReplayOptions): Promise<Ending> {
  const player = new Player(run, options);
  for await (const rows of readNdjson(source, options.maxLineBytes)) {
    for (const row of rows) {
      if (run.state.stop) break;
      const [time, decisions] = [run.state.now, run.state.decisions.total];
      player.play(row);
      if (options.speed === undefined) continue;
      const untimedMs = run.state.now === 0 ? (run.state.decisions.total - decisions) * UNTIMED_STEP_MS : 0;
      await sleep((time === 0 ? untimedMs : run.state.now - time) / options.speed);
    }
    await run.backlog();
    if (run.state.stop) break;
  }
  player.connection.close();
  await run.counting();
  return { ...outcomeOf(player.connection, null, undefined).ending, ...player.ending };
}

class Player {
  readonly connection: Connection;
  ending?: Ending;
  #recordedAt?: number;
  #eventsOnly = false;

  constructor(
    private readonly run: Run,
    private readonly options: ReplayOptions,
  ) {
    const place = { cwd: process.cwd(), env: {}, checkers: [] };
    this.connection = new Connection(run, { ...place, bridges: options.bridges, answers: false, isReplay: true });
    if (options.bridge) this.connection.observeWith(options.bridge);
  }

  play({ text, value: line }: Row): void {
    const { connection } = this;
    if (line === 'oversize') connection.oversize();
    else if (typeof line === 'string') connection.line(text);
    else if (line.aac_recording !== undefined) this.#begin(line);
    else if (this.#recordedAt !== undefined) this.#playRecorded(line, this.#recordedAt);
    else if (!this.#playWire(line)) connection.guard.object(line);
  }

  #begin(header: JsonObject): void {
    if (header.aac_recording !== RECORDING_VERSION) throw new SetupError('it was recorded by a newer aac; upgrade aac');
    this.#recordedAt = asAmount(header.started) ?? WIRE_EPOCH;
    this.run.setRecordedTime(this.#recordedAt);
  }

  #playRecorded(item: JsonObject, started: number): void {
    const { connection, run } = this;
    run.setRecordedTime(started + (asAmount(item.ms) ?? 0));
    if (run.state.stop) return;
    const [output, input, recorded] = [asString(item.out), asString(item.in), asObject(item.event)];
    const event = recorded && readEvent(recorded, connection.host);
    if (event) run.report(event);
    else if (RECORDED_FACTS.has(asObject(item.fact)?.type)) run.record(item.fact as SystemEvent);
    else if (output !== undefined && this.#eventsOnly) run.progress.lines.total += 1;
    else if (output !== undefined) connection.line(output);
    else if (input !== undefined) connection.input(input);
    else if (item.oversize) connection.oversize();
    else if ('exit' in item)
      this.ending = { exitCode: asAmount(item.exit) ?? null, interrupted: item.interrupted === true };
    else this.#useBridge(item);
  }

  #useBridge(item: JsonObject): void {
    const { bridge: name, steered } = item;
    const bridge = this.options.bridge ?? this.options.bridges.find((known) => known.name === name);
    if (bridge === undefined) return;
    this.#eventsOnly = steered === true;
    if (this.#eventsOnly) {
      this.#steerAsRecorded(item);
      this.connection.guard.attach(bridge, undefined);
    } else if (!this.options.bridge) this.connection.observeWith(bridge);
  }

  /** What `--steer` meant for the live run, and its ladder unless the replay has one. */
  #steerAsRecorded({ ladder, warn_at, enforce_stop }: JsonObject): void {
    const { config } = this.run.state;
    const rungs = Array.isArray(ladder) ? ladder.flatMap((rung) => asString(rung) ?? []) : [];
    this.run.start({
      ...config,
      ladder: config.ladder.length > 0 ? config.ladder : rungs,
      warn_at: asAmount(warn_at) ?? null,
      enforce_stop: config.enforce_stop || enforce_stop === true,
    });
  }

  /** A line of a two-way log wraps the message, as `{dir, ms, msg}` or `{from, message}`. */
  #playWire(line: JsonObject): boolean {
    const direction = asString(line.dir ?? line.from);
    const message = line.type === undefined ? asObject(line.msg ?? line.message) : undefined;
    if (direction === undefined || message === undefined) return false;
    const ms = asAmount(line.ms);
    if (ms !== undefined) this.run.setRecordedTime(WIRE_EPOCH + ms);
    if (/^(agent|server|out|recv|<)/.test(direction)) this.connection.guard.object(message);
    else if (/^(client|editor|in|send|>)/.test(direction)) this.connection.guard.input(message);
    return true;
  }
}
