/** Comments, strings and characters come first, so that a brace in one is not counted. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'|#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)|[{};]/g;
const DOC_EXAMPLE = /^[ \t]*\/\/[/!][ \t]*```.*\n(?:[ \t]*\/\/[/!].*\n)*?[ \t]*\/\/[/!][ \t]*```.*/gm;

type Span = [start: number, end: number];

/** Rust keeps unit tests and doctests in the file that they test. This gives one version's code with another's tests. */
export function withTestsOf(code: string, tests: string): string {
  return transplant(transplant(code, tests, testItems, true), tests, docExamples, false);
}

/** The tests alone, to compare. */
export function testsIn(source: string): string {
  return [...testItems(source), ...docExamples(source)].map((span) => `${source.slice(...span)}\n`).join('');
}

function transplant(host: string, donor: string, find: (source: string) => Span[], mayAppend: boolean): string {
  const places = find(host);
  const parts = find(donor).map((span) => donor.slice(...span));
  const fits = places.length === parts.length;
  const patched = places.reduceRight(
    (text, [start, end], index) => text.slice(0, start) + (fits ? parts[index] : '') + text.slice(end),
    host,
  );
  return fits || !mayAppend ? patched : [patched, ...parts].join('\n');
}

/** Each item under `#[test]` or `#[cfg(test)]`, from that attribute to its end. */
function testItems(source: string): Span[] {
  const spans: Span[] = [];
  let start: number | undefined;
  let depth = 0;
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (start === undefined) {
      if (token.startsWith('#[')) start = index;
      continue;
    }
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth > 0 || (token !== '}' && token !== ';')) continue;
    spans.push([start, index + 1]);
    [start, depth] = [undefined, 0];
  }
  return spans;
}

function docExamples(source: string): Span[] {
  return [...source.matchAll(DOC_EXAMPLE)].map(({ 0: text, index }) => [index, index + text.length]);
}
