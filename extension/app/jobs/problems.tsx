import type { VNode } from 'preact';
import type { Problem } from '../../../shared/job/progress.ts';
import { count } from '../../../shared/text/format.ts';

interface ProblemsProps {
  readonly title: string;
  /** The first of `total`. */
  readonly problems: readonly Problem[];
  readonly total?: number;
  readonly open?: boolean;
}

export function Problems({ title, problems, total = problems.length, open }: ProblemsProps): VNode | null {
  if (total === 0) return null;
  return (
    <details open={open}>
      <summary>
        {title} ({total.toLocaleString('en')})
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul class="job-items" aria-label={title} tabIndex={0}>
        {problems.map(({ item, reason, from }) => (
          <li key={item}>
            <code>{item}</code>
            <p class="hint">
              {reason} {from && `Linked from ${from}`}
            </p>
          </li>
        ))}
        {total > problems.length && <li class="hint">and {count(total - problems.length, 'more', 'more')}</li>}
      </ul>
    </details>
  );
}
