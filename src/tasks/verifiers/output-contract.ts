import { asObject, asString } from '../../../protocol/json.js';
import type { Evidence } from '../../store/task-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import { messageOf } from '../../system/setup-error.js';

const MAX_DETAIL = 600;

/** Gives what is wrong with a value, if anything. A schema that is not one throws. */
export async function compileContract(schema: object): Promise<(value: unknown) => string | undefined> {
  const isDraft7 = /draft-0\d/.test(asString(asObject(schema)?.$schema) ?? '');
  // A bundled CommonJS module has only a default export.
  const Validator = isDraft7 ? (await import('ajv')).default.Ajv : (await import('ajv/dist/2020.js')).default.Ajv2020;
  const ajv = new Validator({ allErrors: true, strict: false, validateFormats: false });
  const validate = ajv.compile({ ...schema, $schema: undefined });
  return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'answer' }));
}

/** The agent's last message must be JSON that fits the schema, alone or in a code fence. */
export async function verifyOutput(schema: object | undefined, answer: string | undefined): Promise<Evidence> {
  const result = (verdict: Evidence['verdict'], detail: string): Evidence => ({
    verifier: 'output',
    verdict,
    detail: preview(detail, MAX_DETAIL),
  });
  if (!answer?.trim()) return result('FAIL', 'there was no answer');
  if (schema === undefined) return result('PASS', 'there is an answer; nothing checked that it is right');
  const fenced = [...answer.matchAll(/^```\w*[ \t]*\r?\n([\s\S]*?)^```/gm)].at(-1)?.[1];
  let value: unknown;
  try {
    value = JSON.parse(fenced ?? answer);
  } catch (error) {
    return result('FAIL', `the answer is not JSON: ${messageOf(error)}`);
  }
  const problem = (await compileContract(schema))(value);
  return problem === undefined ? result('PASS', 'the answer fits the schema') : result('FAIL', problem);
}
