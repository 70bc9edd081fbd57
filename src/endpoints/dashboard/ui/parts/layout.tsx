import { type ReactNode, useEffect, useId } from 'react';

export function PageHead(props: { title: string; about?: ReactNode; children?: ReactNode }): ReactNode {
  useEffect(() => {
    document.title = `${props.title} · aac`;
  }, [props.title]);
  return (
    <div className="page-head">
      <div>
        <h1>{props.title}</h1>
        {props.about && <p className="muted">{props.about}</p>}
      </div>
      {props.children}
    </div>
  );
}

interface CardProps {
  title: string;
  /** Beside the title. */
  aside?: ReactNode;
  /** In thirds of the page. Default: all of it. */
  span?: 1 | 2;
  children: ReactNode;
}

export function Card({ title, aside, span, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className={`card span-${span ?? 3}`} aria-labelledby={id}>
      <div className="card-head">
        <h2 id={id}>{title}</h2>
        {aside && <div className="muted small">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** One headline figure, inside a `<dl className="figures">`. */
export function Figure(props: { label: string; value: string; tone?: string; children?: ReactNode }): ReactNode {
  const [mark = ''] = /^[~≥]/.exec(props.value) ?? [];
  return (
    <div className="card figure">
      <dt>{props.label}</dt>
      <dd className={`value ${props.tone ?? ''}`}>
        <span className="mark">{mark}</span>
        {props.value.slice(mark.length)}
      </dd>
      <dd className="muted small">{props.children}</dd>
    </div>
  );
}

/** It only illustrates a figure that stands beside it. */
export function Bar({ share }: { share: number }): ReactNode {
  return (
    <span className="track">
      <span style={{ width: `${100 * share}%` }} />
    </span>
  );
}

/** Labelled values. One that is absent is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Pager(props: {
  from: number;
  shown: number;
  total: number;
  size: number;
  go(from: number): void;
}): ReactNode {
  const { from, shown, total, size, go } = props;
  if (shown === total) return null;
  const step = (label: string, to: number, isPossible: boolean): ReactNode => (
    <button type="button" aria-disabled={!isPossible} onClick={() => isPossible && go(to)}>
      {label}
    </button>
  );
  return (
    <div className="pager">
      <span className="muted small">
        {shown > 0 ? `${from + 1} to ${from + shown} of ${total}` : `There are only ${total}`}
      </span>
      {step('First', 0, from > 0)}
      {step('Previous', Math.max(0, from - size), from > 0)}
      {step('Next', from + shown, from + shown < total)}
    </div>
  );
}
