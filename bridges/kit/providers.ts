const OTHER_PROVIDER = '_OTHER';
/** OpenTelemetry's names for who makes a model. A stream does not show a gateway or a cloud in between. */
const PROVIDERS: readonly [model: RegExp, provider: string][] = [
  [/claude|^(haiku|sonnet|opus)/i, 'anthropic'],
  [/gpt|(^|\/)o\d/i, 'openai'],
  [/gemini/i, 'gcp.gen_ai'],
  [/deepseek/i, 'deepseek'],
  [/grok/i, 'x_ai'],
  [/mistral|codestral|devstral/i, 'mistral_ai'],
];

export function providerOf(model: string): string {
  return PROVIDERS.find(([pattern]) => pattern.test(model))?.[1] ?? OTHER_PROVIDER;
}
