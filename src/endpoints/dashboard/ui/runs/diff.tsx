import type { ReactNode } from 'react';

export function Diff({ text }: { text: string }): ReactNode {
  // Inside a hunk, `--- x` is a removed line and not a file's name.
  let isInHunk = false;
  const kindOf = (line: string): string => {
    if (line.startsWith('diff ')) isInHunk = false;
    if (line.startsWith('@@')) {
      isInHunk = true;
      return 'hunk';
    }
    if (!isInHunk) return line.startsWith('diff ') ? 'file' : 'meta';
    return { '+': 'added', '-': 'removed' }[line.charAt(0)] ?? '';
  };
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  return (
    <pre className="diff">
      {lines.map((line, index) => (
        <span key={index} className={kindOf(line)}>
          {`${line}\n`}
        </span>
      ))}
    </pre>
  );
}
