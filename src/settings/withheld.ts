import type { LoadedSettings } from './loaded.js';

export function withheldNotice({ project, withheld }: LoadedSettings): string | undefined {
  if (project === undefined || withheld.length === 0) return undefined;
  return `${project.path} is not trusted, so ${withheld.join(', ')} in it is ignored; review it with \`aac trust\`, or give --trust ${project.digest}`;
}
