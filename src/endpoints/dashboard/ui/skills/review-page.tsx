import { type ReactNode, useMemo, useState } from 'react';
import { messageOf } from '../../../../system/setup-error.js';
import { decodeText } from '../../../../system/text/decode-text.js';
import { useApi } from '../data/use-api.js';
import { Card, PageHead } from '../parts/layout.js';
import { Notes, ProblemNotice } from '../parts/notices.js';
import { ManifestCard, PlanCard } from './document-cards.js';
import { MAX_DOCUMENT_SIZE, readDocument, TOO_LARGE } from './read-document.js';

/** The document lives in this component's state alone: it is neither sent nor stored. */
export function ReviewPage(): ReactNode {
  const [source, setSource] = useState<{ text: string; problem?: string }>({ text: '' });
  const { value: known, problem: unanswered } = useApi<{ targets: string[] }>('/api/skill-targets');
  const reading = useMemo(() => {
    if (source.problem) return { problem: source.problem };
    return source.text.trim() === '' ? undefined : readDocument(source.text, known?.targets);
  }, [source, known]);

  const load = async (input: HTMLInputElement): Promise<void> => {
    const file = input.files?.[0];
    if (file) setSource(await readFile(file));
    // So that the same file can be chosen again after an edit.
    input.value = '';
  };

  return (
    <>
      <PageHead
        title="Skill review"
        about="Read a stack's manifest or plan before you apply it. It stays in this tab's memory."
      />
      <div className="grid review">
        <Card title="Document" span={1}>
          <label htmlFor="document" className="muted small">
            Paste <code>aac-stack.json</code>, or the output of <code>aac stack plan --json</code>
          </label>
          <textarea
            id="document"
            rows={16}
            spellCheck={false}
            autoComplete="off"
            value={source.text}
            onChange={({ target }) => setSource({ text: target.value })}
          />
          <div className="actions">
            <label className="button">
              Open a file
              <input type="file" accept=".json,application/json" onChange={({ target }) => void load(target)} />
            </label>
            <button type="button" onClick={() => setSource({ text: '' })}>
              Clear
            </button>
          </div>
        </Card>
        <div className="span-2 stack">
          {reading === undefined && <p className="empty outlined">Nothing to review yet.</p>}
          {reading && 'problem' in reading && (
            <ProblemNotice title="This is not a valid manifest or plan" detail={reading.problem} />
          )}
          {reading && 'manifest' in reading && (
            <>
              <Notes notes={unanswered ? ['Its targets are not checked until the server says which it knows.'] : []} />
              {reading.plan && <PlanCard plan={reading.plan} />}
              <ManifestCard manifest={reading.manifest} />
            </>
          )}
        </div>
      </div>
    </>
  );
}

async function readFile(file: File): Promise<{ text: string; problem?: string }> {
  if (file.size > MAX_DOCUMENT_SIZE) return { text: '', problem: TOO_LARGE };
  try {
    const text = decodeText(new Uint8Array(await file.arrayBuffer()));
    return text.trim() === '' ? { text: '', problem: `${file.name} is empty.` } : { text };
  } catch (error) {
    return { text: '', problem: `${file.name} cannot be read: ${messageOf(error)}` };
  }
}
