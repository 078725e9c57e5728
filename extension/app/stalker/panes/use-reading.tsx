import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Find } from '../../../../shared/stash/stash.ts';
import { codeOf, messageOf } from '../../../../shared/trouble.ts';
import { askWorker } from '../../../messages/ask-worker.ts';
import { linesToIgnore } from '../../../storage/stalker-settings.ts';
import { needAccess } from '../access.ts';
import { mayUseCookies } from '../crawler/session.ts';
import type { DeskWindow } from '../desk/arrangement.ts';
import { subjects } from '../desk/circle.tsx';
import type { ReadOrder, Results } from './reader.worker.ts';

async function read(order: Omit<ReadOrder, 'ignore'>, access: Promise<void>, signal: AbortSignal): Promise<unknown> {
  await access;
  const ignore = await linesToIgnore();
  signal.throwIfAborted();
  const reader = new Worker(new URL('./reader.worker.ts', import.meta.url), { type: 'module' });
  return askWorker(reader, { ...order, ignore } satisfies ReadOrder, signal);
}

interface Reading<Result> {
  readonly subject?: Find;
  readonly result?: Result;
  /** What to show for as long as there is no result. */
  readonly standIn: VNode;
}

/** Reads the page that was dropped on a window. */
export function useReading<Wanted extends keyof Results>(
  { id }: DeskWindow,
  wanted: Wanted,
  invitation: string,
): Reading<Results[Wanted]> {
  const subject = subjects.value[id];
  const [outcome, setOutcome] = useState<{ of: Find; result?: Results[Wanted]; error?: unknown }>();
  useLayoutEffect(() => {
    if (!subject) return;
    const { url } = subject;
    const unwanted = new AbortController();
    read({ url, wanted, cookies: mayUseCookies(url) }, needAccess(url), unwanted.signal).then(
      (result) => setOutcome({ of: subject, result: result as Results[Wanted] }),
      (error) => unwanted.signal.aborted || setOutcome({ of: subject, error }),
    );
    return () => unwanted.abort();
  }, [subject]);

  const { result, error } = outcome?.of === subject ? (outcome ?? {}) : ({} as Partial<NonNullable<typeof outcome>>);
  async function retry(subject: Find): Promise<void> {
    await needAccess(subject.url);
    subjects.value = { ...subjects.value, [id]: { ...subject } };
  }
  const standIn = (
    <div class="pane-hint" role="status">
      <p>{error ? messageOf(error) : subject ? 'Reading…' : invitation}</p>
      {subject && error !== undefined && codeOf(error) !== 'not-text' && (
        <button type="button" onClick={() => retry(subject)}>
          {codeOf(error) === 'no-access' ? 'Allow' : 'Try again'}
        </button>
      )}
    </div>
  );
  return { subject, result, standIn };
}
