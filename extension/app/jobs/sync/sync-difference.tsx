import './sync-difference.css';
import type { VNode } from 'preact';
import type { ParamsOf } from '../../../../shared/protocol/method.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { askHost } from '../../../messages/host.ts';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { Notice } from '../../../ui/notice.tsx';

const TAGS = { same: 'div', gap: 'div', removed: 'del', added: 'ins' } as const;

/** The lines that a copy would remove from the file that it replaces, and add to it. */
export function SyncDifference(request: ParamsOf<'jobs.difference'>): VNode {
  const difference = useLoaded([], () => askHost('jobs.difference', request).catch(messageOf));
  if (!difference) return <Notice role="status" text="Reading both versions…" />;
  if (typeof difference === 'string') return <Notice tone="bad" role="status" text={difference} />;
  const { lines, note } = difference;
  return (
    <>
      {lines.length > 0 && (
        <figure class="sync-difference" aria-label={`Difference in ${request.path}`}>
          {lines.map(({ kind, text }, index) => {
            const Line = TAGS[kind];
            return (
              <Line key={index} class={kind}>
                {text}
              </Line>
            );
          })}
        </figure>
      )}
      <Notice role="status" text={note} />
    </>
  );
}
