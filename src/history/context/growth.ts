import { promptTokens } from '../../../protocol/tokens.js';
import { CHARACTERS_IN_A_TOKEN } from '../../../protocol/tuning.js';
import { COMPACTED_BELOW, type Lifetime, lifetimeOf } from '../../controller/context.js';
import { requestCost } from '../../controller/cost.js';
import type { TextSize } from '../../controller/sizes.js';
import type { StoredRequest } from './threads.js';

/** No text is denser than this, with the markup around it. What grew beyond it is the harness's reminders. */
const DENSEST = { charactersInAToken: 2, markupTokens: 50 };

/** One conversation, or one sub-agent of it: a prompt that grows. */
export interface Thread {
  harness: string;
  conversation: string;
  isSubagent: boolean;
  /** The tokens of instructions and tool definitions that every request starts with. */
  prefix: number;
  steps: Step[];
}

/** A request, and how its prompt came about. All sizes are tokens. */
export interface Step {
  request: StoredRequest;
  prompt: number;
  /** The prompt starts afresh: it is the first, or the harness has compacted. */
  restarts: boolean;
  /** The part of the prompt that the request before had too. The rest is new. */
  carried: number;
  /** The part of `carried` that was not read from the cache. Below zero when the cache held some of the new part. */
  missed: number;
  /** The part of the new tokens that is the model's own last output, or its summary. */
  own: number;
  /** The new tokens that each of the request's texts stands for. */
  shares: number[];
  sinceLastMs: number;
  changesModel: boolean;
  /** How long the cache was asked to keep this prompt. */
  lifetime: Lifetime;
  listedUsd: number;
  /** What was paid for each dollar of the list price: a tier, or the harness's own figure, makes it other than 1. */
  billed: number;
}

/** Works out where each prompt's growth came from. A thread that begins midway, as a fork does, gets `usualPrefix`. */
export function traceThread(
  requests: readonly StoredRequest[],
  usualPrefix = Infinity,
): Pick<Thread, 'prefix' | 'steps'> {
  const steps: Step[] = [];
  let prefix = 0;
  for (const request of requests) {
    const { tokens, texts = [], price, usd } = request;
    const last = steps.at(-1);
    const prompt = promptTokens(tokens);
    if (last === undefined) {
      const withoutTexts = Math.max(0, prompt - charactersIn(texts) / CHARACTERS_IN_A_TOKEN);
      prefix = request.isFirst ? withoutTexts : Math.min(withoutTexts, usualPrefix);
    }
    const restarts = last === undefined || prompt < last.prompt * COMPACTED_BELOW;
    const carried = last === undefined ? 0 : Math.min(prompt, restarts ? prefix : last.prompt);
    const grown = Math.max(0, prompt - (last === undefined ? prefix : carried));
    const { own, shares } = shareGrowth(
      grown,
      last === undefined ? 0 : restarts ? grown : last.request.tokens.output,
      texts,
    );
    const listedUsd = price ? requestCost(tokens, price) : 0;
    steps.push({
      request,
      prompt,
      restarts,
      carried,
      missed: carried - tokens.cache_read,
      own,
      shares,
      sinceLastMs: request.ts - (last?.request.ts ?? request.ts),
      changesModel: last !== undefined && last.request.model !== request.model,
      lifetime: lifetimeOf(tokens, last?.lifetime),
      listedUsd,
      billed: usd && listedUsd ? usd / listedUsd : 1,
    });
  }
  return { prefix, steps };
}

/** Shares a prompt's growth among the last output, whose tokens are known, and the texts, whose lengths are. */
function shareGrowth(grown: number, output: number, texts: readonly TextSize[]): Pick<Step, 'own' | 'shares'> {
  const characters = charactersIn(texts);
  const expected = output + characters / CHARACTERS_IN_A_TOKEN;
  const own = expected > grown ? (output * grown) / expected : output;
  const most = characters / DENSEST.charactersInAToken + texts.length * DENSEST.markupTokens;
  const perCharacter = characters === 0 ? 0 : Math.min(grown - own, most) / characters;
  return { own, shares: texts.map(([length]) => length * perCharacter) };
}

function charactersIn(texts: readonly TextSize[]): number {
  return texts.reduce((sum, [characters]) => sum + characters, 0);
}
