import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { LinkToStash } from '../../../../shared/stash/stash.ts';
import { codeOf, messageOf } from '../../../../shared/trouble.ts';
import { callWorker } from '../../../messages/call-worker.ts';
import { linesToIgnore } from '../../../storage/stalker-settings.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { droppedLinks, showInWindow } from '../circles/circle.tsx';
import { needAccess } from '../crawl/access.ts';
import { mayUseCookies } from '../crawl/session.ts';
import type { StalkerWindow } from '../workspace/windows.ts';
import type { ReadRequest, ReadResults } from './reader.worker.ts';

async function read(
  request: Omit<ReadRequest, 'ignore'>,
  access: Promise<void>,
  signal: AbortSignal,
): Promise<unknown> {
  await access;
  const ignore = await linesToIgnore();
  signal.throwIfAborted();
  const reader = new Worker(new URL('./reader.worker.ts', import.meta.url), { type: 'module' });
  return callWorker(reader, { ...request, ignore } satisfies ReadRequest, signal);
}

interface DroppedPage<Result> {
  readonly dropped?: LinkToStash;
  readonly result?: Result;
  /** Shown while there is no result. */
  readonly placeholder: VNode;
}

/** Reads the page that was dropped on a window. */
export function useDroppedPage<Wanted extends keyof ReadResults>(
  { id }: StalkerWindow,
  wanted: Wanted,
  emptyHint: string,
): DroppedPage<ReadResults[Wanted]> {
  const dropped = droppedLinks.value[id];
  const [outcome, setOutcome] = useState<{ of: LinkToStash; result?: ReadResults[Wanted]; error?: unknown }>();
  useLayoutEffect(() => {
    if (!dropped) return;
    const { url } = dropped;
    const unwanted = new AbortController();
    read({ url, wanted, cookies: mayUseCookies(url) }, needAccess(url), unwanted.signal).then(
      (result) => setOutcome({ of: dropped, result: result as ReadResults[Wanted] }),
      (error) => unwanted.signal.aborted || setOutcome({ of: dropped, error }),
    );
    return () => unwanted.abort();
  }, [dropped]);

  const { result, error } = (outcome?.of === dropped && outcome) || {};
  async function retry(dropped: LinkToStash): Promise<void> {
    await needAccess(dropped.url);
    showInWindow({ id }, dropped);
  }
  const placeholder = (
    <div class="pane-hint stack" role="status">
      <p>{error ? messageOf(error) : dropped ? 'Reading…' : emptyHint}</p>
      {dropped && error !== undefined && codeOf(error) !== 'not-text' && (
        <Button label={codeOf(error) === 'no-access' ? 'Allow' : 'Try again'} onClick={() => retry(dropped)} />
      )}
    </div>
  );
  return { dropped, result, placeholder };
}
