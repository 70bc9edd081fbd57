import { execa } from 'execa';
import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';

/** Set when aac itself runs in a git hook. They would point every command at the user's index. */
const LOCATION_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;
const NO_SIDE_EFFECTS = [
  // No hook can lie below a file. On Windows `/dev/null` is a folder that anybody may make.
  `core.hooksPath=${process.execPath}`,
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  'core.untrackedCache=false',
  'core.quotePath=false',
  'submodule.recurse=false',
  'rerere.enabled=false',
  'gc.auto=0',
].flatMap((setting) => ['-c', setting]);
const OWN_VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_AUTHOR_NAME: 'aac',
  GIT_AUTHOR_EMAIL: 'aac@localhost',
  GIT_COMMITTER_NAME: 'aac',
  GIT_COMMITTER_EMAIL: 'aac@localhost',
};

export const RAW = { encoding: 'latin1' } as const;

interface CallOptions {
  input?: string | Buffer;
  /** `latin1` carries any bytes, such as a file name that is not UTF-8, out and back in unchanged. */
  encoding?: 'utf8' | 'latin1';
}

interface Ending<Output> {
  exitCode: number;
  stdout: Output;
  stderr: string;
}

/** Git with no hooks, no need of an identity, and no write to the user's index on the side. */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly env: Environment,
    private readonly variables: Environment = {},
  ) {}

  /** The same with more of git's variables, and perhaps in another folder. */
  with(variables: Environment, cwd = this.cwd): Git {
    return new Git(cwd, this.env, { ...this.variables, ...variables });
  }

  /** The whole output. A failure throws. */
  async bytes(args: readonly string[], options?: CallOptions): Promise<Buffer> {
    const { exitCode, stdout, stderr } = await this.#call(args, options);
    if (exitCode !== 0)
      throw new SetupError(
        `git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))} failed in ${this.cwd}: ${stderr.trim()}`,
      );
    return stdout;
  }

  async run(args: readonly string[], options?: CallOptions): Promise<string> {
    return (await this.bytes(args, options)).toString(options?.encoding);
  }

  async line(args: readonly string[], options?: CallOptions): Promise<string> {
    return (await this.run(args, options)).replace(/\n$/, '');
  }

  /** The fields of a command that is given `-z`. */
  async fields(args: readonly string[], options?: CallOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\0').slice(0, -1);
  }

  async attempt(args: readonly string[], options?: CallOptions): Promise<Ending<string>> {
    const ending = await this.#call(args, options);
    return { ...ending, stdout: ending.stdout.toString(options?.encoding) };
  }

  async #call(args: readonly string[], { input = '', encoding }: CallOptions = {}): Promise<Ending<Buffer>> {
    const result = await execa('git', [...NO_SIDE_EFFECTS, ...args], {
      cwd: this.cwd,
      env: { ...withoutGitLocation(this.env), ...OWN_VARIABLES, ...this.variables },
      extendEnv: false,
      input: typeof input === 'string' ? Buffer.from(input, encoding) : input,
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: 2 ** 31,
      reject: false,
      // Out of reach of Ctrl-C, so that no file is left half written.
      detached: process.platform !== 'win32',
    });
    if (result.exitCode === undefined) throw new SetupError(`git could not be run: ${result.shortMessage}`);
    return {
      exitCode: result.exitCode,
      stdout: Buffer.from(result.stdout),
      stderr: Buffer.from(result.stderr).toString(),
    };
  }
}

export function withoutGitLocation(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.test(name)));
}

/** As git reads a path from a list, or a value from its settings. */
export function quotePath(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
