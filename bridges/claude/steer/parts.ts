import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Pilot } from '../../kit/pilot.js';
import type { Decoder } from '../decode/decoder.js';
import type { Channel } from './channel.js';
import type { LiveUsage } from './live-usage.js';
import type { Rungs } from './rungs.js';
import type { Subagents } from './subagents.js';
import type { Traffic } from './traffic.js';

export type Basics = { host: SteeringHost; pilot: Pilot; decoder: Decoder; channel: Channel; traffic: Traffic };

/** What a steered Claude Code is made of. */
export type Parts = Basics & { rungs: Rungs; usage: LiveUsage; subagents: Subagents };
