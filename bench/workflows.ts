import { mkdirSync, writeFileSync } from 'node:fs';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch } from './support/scratch.js';

const SIZES = [20, 200];
const WIDTH = 4;

/** The whole command, on layers of stages that each need two of the layer before, and whose work is `true`. */
export default function measure(): Promise<Figure[]> {
  return inScratch(async ({ path, run }) => {
    mkdirSync(path('project'));
    const inProject = (line: string): void => run('sh', '-ec', `cd project; ${line}`, process.execPath, AAC);
    inProject(
      'git init -q; touch file; git add file; git -c user.name=dev -c user.email=dev@example.com commit -qm init',
    );
    const sides = SIZES.map((size) => {
      const stages = Array.from({ length: size }, (_, id) => {
        const above = id - (id % WIDTH) - WIDTH;
        return { id, run: 'true', needs: above < 0 ? [] : [id - WIDTH, above + ((id + 1) % WIDTH)] };
      });
      writeFileSync(path(`${size}.json`), JSON.stringify(stages.reverse()));
      return () => inProject(`"$0" "$1" run --tasks ../${size}.json --jobs 2`);
    });
    const [few, many] = await timeInTurn(3, ...sides);
    const detail = `${(many / 1000).toFixed(1)} s, ${(few / 1000).toFixed(1)} s`;
    return [{ name: 'A graph of 200 stages', value: many / few, unit: '× one of 20', atMost: 12, detail }];
  });
}
