import { stem } from 'porter2';

const STOP_WORDS = new Set(
  `a about across after all also an and any are as at be before between but by can do does each for from has have how i if
  in including into is it its like me more must my need needs no not of on one only or other our over several should so such
  than that the their them these they this through to up use used uses using via wants we what when whenever where which
  while who will with without you your skill skills`.split(/\s+/),
);

/** Short forms that are common across software, and what they stand for. */
const SHORT_FORMS = new Map(
  Object.entries({
    a11y: 'accessibility',
    app: 'application',
    apps: 'application',
    authn: 'authentication',
    authz: 'authorization',
    cicd: 'ci cd',
    config: 'configuration',
    db: 'database',
    deps: 'dependency',
    docs: 'documentation',
    eval: 'evaluation',
    evals: 'evaluation',
    golang: 'go',
    i18n: 'internationalization',
    infra: 'infrastructure',
    js: 'javascript',
    k8s: 'kubernetes',
    nextjs: 'next javascript',
    nodejs: 'node javascript',
    perf: 'performance',
    postgresql: 'postgres',
    py: 'python',
    repo: 'repository',
    ts: 'typescript',
  }),
);
/** Words that also count as a wider one. */
const WIDER = new Map(Object.entries({ authentication: 'auth', authorization: 'auth', login: 'auth' }));

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Hangul}\p{sc=Greek}\p{M}\p{N}]*[+#]{0,2}/gu;
const ASCII_WORD = /[A-Za-z0-9]+[+#]{0,2}/g;

export function wordsOf(text: string): string[] {
  const isAscii = Buffer.byteLength(text) === text.length;
  return (isAscii ? text.match(ASCII_WORD) : text.normalize('NFC').match(WORD)) ?? [];
}

/** The distinct terms of a text: stems of its words, without stop words. */
export function termsOf(text: string): string[] {
  return [...new Set(wordsOf(text).flatMap((word) => termsOfWord(word.toLowerCase())))];
}

/** Of a word in lower case. */
export function termsOfWord(word: string): string[] {
  if (STOP_WORDS.has(word)) return [];
  const full = SHORT_FORMS.get(word);
  const terms = (full ?? word).split(' ').map(stem);
  const wider = WIDER.get(full ?? word);
  if (wider) terms.push(wider);
  return terms;
}
