import { type Details, parse, type TestCase } from 'junit2json';
import { NAME_SEPARATOR, type TestResult, wholeSuite } from '../test-result.js';

const DOCUMENT = /<testsuites\b[\s\S]*?<\/testsuites>|<testsuite\b[\s\S]*<\/testsuite>/g;

interface Suite {
  name?: string;
  file?: string;
  testsuite?: Suite[];
  testcase?: (TestCase & { file?: string })[];
}

/** Says which file a class's name stands for, if any, and what is left of the name. */
export type FileOfClass = (name: string) => { file: string; groups: string[] } | undefined;

/** The tests of each JUnit document in a text. What is not well-formed is no report. */
export async function readJunit(text: string, fileOf: FileOfClass): Promise<TestResult[][]> {
  const documents = [...text.matchAll(DOCUMENT)].map(([xml]) => parse(xml, {}).catch(() => undefined));
  return (await Promise.all(documents)).flatMap((root) => (root ? [testsIn(root, [], fileOf)] : []));
}

function testsIn(suite: Suite, around: readonly string[], fileOf: FileOfClass): TestResult[] {
  const own = (suite.testcase ?? []).map((each): TestResult => {
    const { name = '', classname = '', skipped, failure = [], error = [] } = each;
    const problems = [...failure, ...error];
    const status = skipped ? 'skipped' : problems.length > 0 ? 'failed' : 'passed';
    const message = status === 'failed' ? problems.map(textOf).join('\n') : undefined;
    // A file that pytest cannot collect is reported as a test with no class.
    const uncollected = classname === '' && status === 'failed' ? fileOf(name) : undefined;
    if (uncollected) return { ...wholeSuite(uncollected.file, status, message), file: uncollected.file };
    const found = fileOf(classname);
    const file = each.file ?? found?.file ?? suite.file;
    const groups = found?.groups ?? [around.at(-1) === classname || !around.at(-1) ? classname : around.at(-1)];
    const fullName = [...groups, name].filter(Boolean).join(NAME_SEPARATOR);
    return { name: fullName, suite: file ?? classname, file, status, message };
  });
  const inner = (suite.testsuite ?? []).flatMap((each) => testsIn(each, [...around, each.name ?? ''], fileOf));
  return [...own, ...inner];
}

/** pytest ends its text with the cause, in lines that start with an E. */
function textOf({ message = '', inner = '' }: Details): string {
  const cause = inner.match(/^E {3}.*/gm)?.join('\n');
  return cause ?? (inner.includes(message) ? inner : `${message}\n${inner}`).trim();
}
