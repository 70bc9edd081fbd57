import { parseRung } from '../../../protocol/rungs.js';
import type { Helm } from '../../kit/helm.js';

/** The model that aac has put a conversation on. A hook changes one request only, so each request asks again. */
export class ModelChoice {
  /** What Gemini CLI would have used for the latest request. */
  private harnessModel: string | undefined;
  private lastReply: { model: string; rung: string | undefined } | undefined;

  constructor(private readonly helm: Helm) {}

  modelFor(harnessModel: string | undefined): string | undefined {
    const rung = this.helm.takeRung();
    this.harnessModel = harnessModel;
    return rung ? parseRung(rung).model : harnessModel;
  }

  replied(model: string): void {
    const sent = this.helm.find('switch', 'sent');
    if (sent && !this.tookEffect(sent.resource, model)) this.helm.refuse('switch', `Gemini CLI stayed on ${model}`);
    this.helm.confirm('switch');
    this.lastReply = { model, rung: this.helm.rung };
  }

  /** Gemini CLI resolves short and superseded names, so a reply need not bear the name that was asked for. */
  private tookEffect(rung: string, model: string): boolean {
    if (rung === model || rung === this.lastReply?.rung) return true;
    if (model === this.lastReply?.model) return false;
    return model !== this.harnessModel || familyOf(rung) === familyOf(model);
  }
}

function familyOf(id: string): string {
  return /flash-lite|flash|pro/.exec(id)?.[0] ?? parseRung(id).model;
}
