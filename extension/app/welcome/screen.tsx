import '../changes/pieces.css';
import './welcome.css';
import { BellDot, LockKeyhole, Pin } from 'lucide-preact';
import type { VNode } from 'preact';
import { hrefTo } from '../route.ts';
import { AddForm } from '../watches/add-form.tsx';
import { WhenChecksRun } from '../watches/when-checks-run.tsx';

const POINTS = [
  [
    Pin,
    'Use the toolbar button',
    'It watches, plucks, mirrors, maps or stashes any page. If you do not see it, pin it from the puzzle piece.',
  ],
  [
    BellDot,
    'Get on with your day',
    <>
      A badge tells you when there is news. <WhenChecksRun />
    </>,
  ],
  [LockKeyhole, 'It all stays with you', 'No account. Sitewake asks for each site, and reads it signed in as you.'],
] as const;

export function Screen(): VNode {
  return (
    <div class="page welcome">
      <div>
        <h1>See what changed, on the page itself</h1>
        <p class="lede muted">Sitewake checks the pages that you care about, and highlights what is new.</p>
      </div>
      <figure class="card sample-change pieces">
        <figcaption>Ferry to the islands</figcaption>
        <p>
          The first boat leaves at <del>7:40</del> <ins>7:15</ins> from the north pier.{' '}
          <ins>Bicycles now travel free.</ins>
        </p>
      </figure>
      <div class="stack">
        <h2>Watch your first page</h2>
        <AddForm />
        <p class="hint">
          Coming from another monitor? <a href={hrefTo('watches')}>Import your watches</a>.
        </p>
      </div>
      <ul class="bare-list">
        {POINTS.map(([Icon, title, text]) => (
          <li key={title}>
            <Icon size={20} />
            <h3>{title}</h3>
            <p class="muted">{text}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
