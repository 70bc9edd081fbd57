import { asObject, asObjects, type JsonObject } from '../../../protocol/json.js';
import { type Answer, type Dialect, pieces } from './dialect.js';

/** Google's Gemini API. */
export const generateContent: Dialect = {
  reports: { cache_write: false, reasoning: true },
  read(path, body) {
    const [, model, method] = /\/models\/([^/:]+):(streamGenerateContent|generateContent)$/.exec(path) ?? [];
    if (model === undefined) return undefined;
    const thinking = asObject(asObject(body.generationConfig)?.thinkingConfig);
    return {
      model,
      effort: (thinking?.thinkingLevel ?? thinking?.thinkingBudget)?.toString().toLowerCase(),
      stream: method === 'streamGenerateContent',
      tools: asObjects(body.tools).flatMap((group) =>
        asObjects(group.functionDeclarations).map((tool) => String(tool.name)),
      ),
      messages: asObjects(body.contents),
    };
  },
  error: ({ status, message, code = 'UNKNOWN', fields }) => ({
    error: { code: status, message, status: code, ...fields },
  }),
  whole: (answer) => response(answer, parts(answer, answer.text ? [answer.text] : []), true),
  frames: (answer) =>
    parts(answer, pieces(answer.text)).map((part, index, all) => response(answer, [part], index === all.length - 1)),
};

function parts({ thought, calls }: Answer, texts: string[]): object[] {
  return [
    ...(thought ? [{ text: thought, thought: true }] : []),
    ...texts.map((text) => ({ text })),
    ...calls.map(({ name, args = {} }) => ({ functionCall: { name, args } })),
  ];
}

function response({ id, question, usage }: Answer, parts: object[], last: boolean): JsonObject {
  const prompt = usage.input + usage.cache_read;
  const usageMetadata = {
    promptTokenCount: prompt,
    cachedContentTokenCount: usage.cache_read,
    candidatesTokenCount: usage.output - usage.reasoning,
    thoughtsTokenCount: usage.reasoning,
    totalTokenCount: prompt + usage.output,
  };
  return {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: last ? 'STOP' : undefined }],
    modelVersion: question.model,
    responseId: `resp-${id}`,
    usageMetadata: last ? usageMetadata : undefined,
  };
}
