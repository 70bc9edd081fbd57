/** The provider in the catalog that lists the most models. */
export const GATEWAY = 'openrouter';

const LOCAL_SERVER = /^(ollama(_chat)?|lm[-_]?studio|llama[-._]?cpp|(hosted_)?vllm|mlx|oss|local(host|ai)?)$/i;
/** A tag of Ollama's, such as `:20b` or `:latest`, or a file of weights. */
const LOCAL_NAME = /:(latest|e?[\d.x]+[bm]\b|q\d)|gguf\b/i;
/** Bedrock puts the vendor, and before that a region, in front of a model's name. */
const CLOUD_PREFIX = /^([a-z-]+\.)+(?=[a-z])/;
const RELEASE = /([-@](\d{8}|\d{4}-\d\d-\d\d|latest|preview|default)|-v\d+(:\d+)?)+$/;

/** Whether the model runs on the user's own hardware, where no vendor bills it. */
export function isLocalModel(model: string, provider = ''): boolean {
  return [provider, ...model.split('/').slice(0, -1)].some((part) => LOCAL_SERVER.test(part)) || LOCAL_NAME.test(model);
}

/** Where to look for a model, likeliest first. With no provider, the catalog tells the vendor from the name. */
export function placesOf(model: string, provider: string | undefined): { providerId?: string; id: string }[] {
  const name = withoutContextSize(model);
  const [first = '', ...rest] = name.split('/');
  const last = rest.at(-1) ?? first;
  const cloud = CLOUD_PREFIX.test(last) ? 'bedrock' : last.includes('@') ? 'vertex' : undefined;
  const named = [
    { providerId: provider, id: name },
    { providerId: first, id: rest.join('/') },
    { providerId: cloud, id: last },
  ];
  // Most gateways name a model `vendor/model`, as this one does.
  const gateway = { providerId: GATEWAY, id: name.split('/').slice(-2).join('/') };
  const places = [...named.filter(({ providerId, id }) => providerId && id), { id: name }, { id: last }];
  return rest.length > 0 ? [...places, gateway] : places;
}

/** The vendor's own name for a model, with no provider, region or date. */
export function bareName(model: string): string {
  const name = withoutContextSize(model);
  return name
    .slice(name.lastIndexOf('/') + 1)
    .replace(CLOUD_PREFIX, '')
    .replace(RELEASE, '');
}

function withoutContextSize(model: string): string {
  return model.toLowerCase().replace(/\[\w+\]$/, '');
}
