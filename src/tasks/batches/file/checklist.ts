const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX])\](?:\s+(.*)|$)/;
const FENCE = /^\s*(```|~~~)/;
/** At the margin, these end an item. Any other line that follows it at once is a wrapped one. */
const STARTS_BLOCK = /^(#|>|<!--|[-*+]\s|\d+[.)]\s|[-*_]{3})/;

export function isChecklist(lines: readonly string[]): boolean {
  return lines.some((line) => ITEM.test(line));
}

/** The open items of a Markdown list, each with the number of its first line. All other text is passed over. */
export function openItems(lines: readonly string[]): { line: number; goal: string }[] {
  const items: { line: number; goal: string; isOpen: boolean }[] = [];
  let current: (typeof items)[number] | undefined;
  let [isFenced, followsBlank] = [false, false];
  for (const [index, line] of lines.entries()) {
    const [, mark, goal = ''] = (isFenced ? null : ITEM.exec(line)) ?? [];
    const isCode = isFenced || FENCE.test(line);
    if (FENCE.test(line)) isFenced = !isFenced;
    const text = line.trim();
    if (mark !== undefined) {
      current = { line: index + 1, goal: goal.trim(), isOpen: mark === ' ' };
      items.push(current);
    } else if (text !== '' && !/^\s/.test(line) && (followsBlank || isCode || STARTS_BLOCK.test(line)))
      current = undefined;
    else if (text !== '' && current) current.goal += isCode ? `\n${line}` : `${followsBlank ? '\n\n' : ' '}${text}`;
    followsBlank = text === '';
  }
  return items.filter(({ isOpen, goal }) => isOpen && goal.trim() !== '');
}
