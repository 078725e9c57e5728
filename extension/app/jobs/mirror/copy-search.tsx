import './copy.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeResults, MAX_RESULTS, type SearchResults } from '../../../../shared/search/search.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import type { JobProps } from '../../../jobs/job-status.tsx';
import { askHost } from '../../../messages/host.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { SearchInput } from '../../../ui/controls/field.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { CopyLink } from './copy-link.tsx';

const PAGE_SIZE = 10;
/** Typing waits this long for the next key. */
const TYPING_MS = 120;

export function SearchSection({ view: { id, lastRun } }: JobProps): VNode {
  const [{ query, limit }, ask] = useState({ query: '', limit: PAGE_SIZE });
  const [answer, setAnswer] = useState<SearchResults | string>();
  const hasWords = query.trim() !== '';
  useEffect(() => {
    if (!hasWords) return setAnswer(undefined);
    const replaced = new AbortController();
    const timer = setTimeout(async () => {
      const found = await askHost('copy.search', { id, query, limit }).catch(messageOf);
      if (!replaced.signal.aborted) setAnswer(found);
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      replaced.abort();
    };
  }, [query, limit, lastRun?.endedAt]);
  const found = typeof answer === 'object' ? answer : undefined;
  return (
    <section class="card stack" aria-label="Search">
      <SearchInput
        label="Search this copy"
        placeholder="Search this copy"
        value={query}
        onChange={(query) => ask({ query, limit: PAGE_SIZE })}
      />
      {typeof answer === 'string' && <Notice tone="bad" text={answer} />}
      {hasWords && typeof answer !== 'string' && (
        <p class="hint" role="status">
          {found ? describeResults(found) : 'Searching… The first search of a large copy takes a while.'}
        </p>
      )}
      {found?.results[0] && (
        <ol class="bare-list copy-list" aria-label="Results">
          {found.results.map(({ title, path, snippet }) => (
            <li key={path}>
              <CopyLink id={id} path={path} title={title} detail={path} />
              <p>{snippet.map(({ text, isMatch }, at) => (isMatch ? <strong key={at}>{text}</strong> : text))}</p>
            </li>
          ))}
        </ol>
      )}
      {found && found.results.length < Math.min(found.total, MAX_RESULTS) && (
        <div class="row">
          <Button label="Show more" onClick={() => ask({ query, limit: Math.min(limit + PAGE_SIZE, MAX_RESULTS) })} />
        </div>
      )}
    </section>
  );
}
