import { asAmount, asObject, type JsonObject } from '../../../protocol/json.js';
import { addTokens, promptTokens, toTokens } from '../../../protocol/tokens.js';
import { ALL_MODELS, ModelNames } from './model-names.js';
import type { Emit, Place } from './place.js';
import { apiTokens, type Requests } from './requests.js';
import { readSpend, type SpendByModel, spendSince, sumByModel } from './spend.js';

/**
 * The running totals of one session. Claude Code carries them over when a session is resumed, also from runs that aac
 * never saw, so wherever the stream tells this run's share, only that is reported.
 */
export class Totals {
  /** This run's share, up to `mark`. */
  private own: SpendByModel = new Map();
  /** The session's totals when they were last seen. */
  private mark: SpendByModel | undefined;
  private turnTokens = toTokens();
  private readonly names = new ModelNames();

  constructor(
    private readonly emit: Emit,
    private readonly requests: Requests,
  ) {}

  /** What a resumed session had spent before this run's first request. */
  startFrom(table: unknown): void {
    this.mark = readSpend(table);
  }

  /** The session's totals in the middle of a turn. */
  poll(table: unknown, place: Place): void {
    const total = readSpend(table);
    if (!total || !this.mark) return;
    this.report(sumByModel([...this.own, ...spendSince(this.mark, total)]), 'run', place);
  }

  /** Returns whether the line had any totals. */
  result(line: JsonObject, place: Place): boolean {
    const total = readSpend(line.modelUsage);
    if (!total) return this.resultWithoutModels(line, place);
    if (total.size === 0) return false;
    const growth = this.growthOf(total, line);
    if (!growth) return this.report(total, 'conversation', place);
    this.own = sumByModel([...this.own, ...growth]);
    this.mark = total;
    return this.report(this.own, 'run', place);
  }

  /** The totals that a transcript ends with. */
  costState(line: JsonObject, place: Place): boolean {
    const rows = [...(readSpend(line.modelUsage) ?? [])];
    const guessed = line.hasUnknownModelCost === true;
    const total = new Map(rows.map(([model, row]) => [model, guessed ? { ...row, usd: undefined } : row]));
    return this.report(total, 'conversation', place);
  }

  private growthOf(total: SpendByModel, line: JsonObject): SpendByModel | undefined {
    // The JSON format prints only the last turn's result, so the results before it are missing from its delta.
    if (!this.mark && Array.isArray(line.earlier_results)) return undefined;
    const stated = readSpend(line.model_usage_since_last_result);
    if (stated) return stated;
    if (this.mark) return spendSince(this.mark, total);
    const turn = promptTokens(apiTokens(asObject(line.usage) ?? {}));
    const carriesNothingOver = [...total.values()].every(({ tokens }) => promptTokens(tokens) === turn);
    return carriesNothingOver ? total : undefined;
  }

  /** Old versions give only the tokens of the turn, and the dollars of the process. */
  private resultWithoutModels(line: JsonObject, place: Place): boolean {
    const usage = asObject(line.usage);
    if (!usage) return false;
    this.turnTokens = addTokens(this.turnTokens, apiTokens(usage));
    const cost_usd = asAmount(line.total_cost_usd ?? line.total_cost ?? line.cost_usd);
    this.emit({ type: 'usage', ...place, ...this.turnTokens, cost_usd, scope: 'run' });
    return true;
  }

  private report(spend: SpendByModel, scope: 'run' | 'conversation', place: Place): boolean {
    for (const [name, { tokens, usd }] of this.names.rename(spend, [...this.requests.models.keys()])) {
      const model = name === ALL_MODELS ? undefined : name;
      this.emit({ type: 'usage', ...place, ...tokens, model, cost_usd: usd, scope });
    }
    return spend.size > 0;
  }
}
