/** A node by its name, with the names of those that come before it. */
export interface GraphNode {
  name: string;
  needs?: readonly string[];
}

/**
 * Each node after its needs, and otherwise in the given order. `cycle` is the first one found, as a path from a node
 * back to itself. Needs that name no node are passed over. It does not recurse, since a chain may be thousands long.
 */
export function inOrder<Node extends GraphNode>(nodes: readonly Node[]): { order: Node[]; cycle?: Node[] } {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const [placed, open] = [new Set<Node>(), new Set<Node>()];
  for (const first of nodes) {
    const path = [{ node: first, next: 0 }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      open.add(step.node);
      const name = placed.has(step.node) ? undefined : step.node.needs?.[step.next++];
      const need = name === undefined ? undefined : byName.get(name);
      if (need && open.has(need)) {
        const trail = path.map(({ node }) => node);
        return { order: [...placed], cycle: [...trail.slice(trail.indexOf(need)), need] };
      }
      if (need) path.push({ node: need, next: 0 });
      if (name !== undefined) continue;
      placed.add(step.node);
      open.delete(step.node);
      path.pop();
    }
  }
  return { order: [...placed] };
}

/** In order, each with the length of the longest chain of needs behind it. */
export function withDepths<Node extends GraphNode>(nodes: readonly Node[]): (Node & { depth: number })[] {
  const depths = new Map<string, number>();
  return inOrder(nodes).order.map((node) => {
    const depth = (node.needs ?? []).reduce((most, need) => Math.max(most, (depths.get(need) ?? -1) + 1), 0);
    depths.set(node.name, depth);
    return { ...node, depth };
  });
}

/** Calls `work` for each node once all its needs have given a result. One that gives none holds back what needs it. */
export async function walkGraph<Node extends GraphNode, Result>(
  nodes: readonly Node[],
  work: (node: Node, needs: Result[]) => Promise<Result | undefined>,
): Promise<Map<string, Result>> {
  const pending = new Map<string, Promise<void>>();
  const results = new Map<string, Result>();
  const visit = async (node: Node): Promise<void> => {
    const { needs = [] } = node;
    await Promise.all(needs.map((name) => pending.get(name)));
    const given = needs.flatMap((name) => results.get(name) ?? []);
    const result = given.length === needs.length ? await work(node, given) : undefined;
    if (result !== undefined) results.set(node.name, result);
  };
  for (const node of inOrder(nodes).order) pending.set(node.name, visit(node));
  // No work may be left running behind an error.
  for (const ended of await Promise.allSettled(pending.values())) if (ended.status === 'rejected') throw ended.reason;
  return results;
}
