import { type ReactNode, useState } from 'react';
import { shortId } from '../../../../system/text/summary-text.js';
import type { Answer } from '../../../../tasks/trials/answer/answer.js';
import type { TaskDiffs } from '../../../../tasks/trials/answer/diffs.js';
import { NO_FIX, verdictWord } from '../../../../tasks/trials/answer/wording.js';
import { useApi } from '../data/use-api.js';
import { Card } from '../parts/layout.js';
import { Pending } from '../parts/notices.js';
import { Diff } from '../runs/diff.js';

export function TrialTasks({ answer: { trial, tasks } }: { answer: Answer }): ReactNode {
  return (
    <Card title="Tasks" aside="Open one to see each attempt beside the real fix">
      {tasks.map((task) => (
        <Task key={`${trial} ${task.commit}`} trial={trial} task={task} />
      ))}
    </Card>
  );
}

function Task({ trial, task }: { trial: string; task: Answer['tasks'][number] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="trial-task" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{shortId(task.commit)}</code> {task.subject}{' '}
        {task.tries.map(({ model, solved }) => (
          <span key={model} className={`badge ${solved === null ? '' : solved ? 'good' : 'bad'}`}>
            {`${model}: ${verdictWord(solved)}`}
          </span>
        ))}
      </summary>
      {isOpen && <Attempts path={`/api/trials/${trial}/${task.commit}`} />}
    </details>
  );
}

function Attempts({ path }: { path: string }): ReactNode {
  const { value, problem } = useApi<TaskDiffs>(path);
  if (!value) return <Pending problem={problem} />;
  return (
    <div className="side-by-side">
      <div>
        <h3>The real fix</h3>
        {value.fix === null ? <p className="muted">{NO_FIX}</p> : <Diff text={value.fix} />}
      </div>
      <div>
        {value.tries.map(({ model, solved, detail, diff }) => (
          <div key={model}>
            <h3>{`${model}: ${verdictWord(solved)}`}</h3>
            {detail && <p className="muted small">{detail}</p>}
            {diff && <Diff text={diff} />}
          </div>
        ))}
      </div>
    </div>
  );
}
