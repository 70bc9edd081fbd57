import { type ReactNode, useEffect, useRef } from 'react';
import { useIsServerSilent } from './data/server-watch.js';
import { type Route, useRoute } from './data/use-route.js';
import { type Stream, useStream } from './data/use-stream.js';
import { OverviewPage } from './overview/overview-page.js';
import { Boundary } from './parts/boundary.js';
import { ProblemNotice } from './parts/notices.js';
import { RunPage } from './runs/run-page.js';
import { RunsPage } from './runs/runs-page.js';
import { ReviewPage } from './skills/review-page.js';
import { TrialsPage } from './trials/trials-page.js';

const SECTIONS = { overview: 'Overview', runs: 'Runs', trials: 'Trials', skills: 'Skill review' };
const CONNECTION = { connecting: 'Connecting', live: 'Live', lost: 'Reconnecting', silent: 'No answer' };
const SILENCE = {
  title: 'The server does not answer',
  detail: 'It may be suspended: `fg` in its terminal wakes it. This page goes on by itself once it answers.',
};

export function App(): ReactNode {
  const route = useRoute();
  const stream = useStream();
  const connection = useIsServerSilent() ? 'silent' : stream.connection;
  const main = useRef<HTMLElement>(null);
  const page = `${route.section}/${route.run ?? ''}`;
  const shown = useRef(page);

  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    // As after a page load, the keyboard and a screen reader start from the top of what is new.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);

  return (
    <>
      <header className="top">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <span className="brand">
          <img src="/assets/icon.svg" alt="" width="26" height="26" />
          aac
        </span>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([section, label]) => (
            <a key={section} href={`#/${section}`} aria-current={section === route.section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span className={`connection ${connection}`} role="status">
          {CONNECTION[connection]}
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        {connection === 'silent' && <ProblemNotice {...SILENCE} />}
        <Boundary key={page}>{pageFor(route, stream)}</Boundary>
      </main>
      <footer>~ is an estimate and ≥ a lower bound. This page only observes.</footer>
    </>
  );
}

function pageFor({ section, run, query }: Route, stream: Stream): ReactNode {
  if (section === 'skills') return <ReviewPage />;
  if (section === 'trials') return <TrialsPage query={query} />;
  if (section === 'runs') return run ? <RunPage run={run} from={query.get('from')} /> : <RunsPage query={query} />;
  return <OverviewPage days={query.get('days')} decisions={stream.decisions} />;
}
