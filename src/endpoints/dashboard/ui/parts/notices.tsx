import type { ReactNode } from 'react';
import type { Problem } from '../data/use-api.js';

export function ProblemNotice({ title, detail }: Problem): ReactNode {
  return (
    <div className="notice bad" role="alert">
      <strong>{title}</strong>
      <p className="lines">
        <WithCode text={detail} />
      </p>
    </div>
  );
}

/** What stands in for an answer that is not there. */
export function Pending({ problem }: { problem?: Problem }): ReactNode {
  return problem ? <ProblemNotice {...problem} /> : <p className="empty">Loading…</p>;
}

export function Notes({ notes }: { notes: readonly string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul className="notes">
      {notes.map((note) => (
        <li key={note}>
          <WithCode text={note} />
        </li>
      ))}
    </ul>
  );
}

/** One of aac's own messages, whose commands are in backticks. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
