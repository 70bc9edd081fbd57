import { loadSettings, type SettingsPlace } from '../../settings/load.js';
import { configuredCatalog } from '../../setup/stack/configured.js';
import { messageOf } from '../../system/setup-error.js';
import type { McpTool } from './tool.js';

/** None without a catalog. Bad settings cost only these tools, so that the harness still gets its server. */
export async function skillTools(place: SettingsPlace, warn: (message: string) => void): Promise<McpTool[]> {
  const loaded = await loadSettings(place).catch((error) => void warn(messageOf(error)));
  const catalog = loaded && configuredCatalog(loaded);
  if (loaded === undefined || catalog === undefined) return [];
  const [{ STACK_TOOLS }, { placeOf }] = await Promise.all([
    import('../../setup/stack/tools.js'),
    import('../../setup/stack/place.js'),
  ]);
  return STACK_TOOLS.map((tool) => ({
    ...tool,
    isReadOnly: true,
    async handle(input: unknown) {
      const { HARNESS_BRIDGES } = await import('../../../bridges/index.js');
      return tool.handle(input, catalog, placeOf(place.cwd, place.env, HARNESS_BRIDGES));
    },
  }));
}
