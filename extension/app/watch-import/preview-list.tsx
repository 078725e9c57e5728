import type { VNode } from 'preact';
import { nameOfStep } from '../../../shared/render/steps/syntax.ts';
import { count } from '../../../shared/text/format.ts';
import type { ImportedWatch } from '../../../shared/watch/import/convert.ts';
import type { ImportPreview } from '../../../shared/watch/import/read-import.ts';
import { describeTimeLimit } from '../../../shared/watch/time-windows.ts';
import { Checkbox } from '../../ui/controls/field.tsx';
import { describeInterval } from '../../ui/controls/interval-select.tsx';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../ui/hooks/use-show-more.tsx';
import { KeyHint } from '../../ui/key-hint.tsx';
import { Notice } from '../../ui/notice.tsx';

interface PreviewListProps {
  readonly preview: ImportPreview;
  isWatched(entry: ImportedWatch): boolean;
  readonly chosen: ReadonlySet<ImportedWatch>;
  onChoose(chosen: ReadonlySet<ImportedWatch>): void;
}

/** Skipped and incomplete entries come first. */
export function PreviewList({ preview, isWatched, chosen, onChoose }: PreviewListProps): VNode {
  const { watches, skipped, warnings } = preview;
  const incomplete = watches.filter(({ losses }) => losses.length > 0);
  const rows = [...skipped, ...incomplete, ...watches.filter(({ losses }) => losses.length === 0)];
  const [shown, more] = useShowMore(rows);
  const choose = (entry: ImportedWatch, wanted: boolean): void =>
    onChoose(new Set(watches.filter((each) => (each === entry ? wanted : chosen.has(each)))));
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn" text={warning} />
      ))}
      <div class="row">
        <span class="grow import-all">
          <Checkbox
            label="All"
            checked={chosen.size === watches.length}
            onChange={(all) => onChoose(new Set(all ? watches : []))}
          />
        </span>
        {incomplete.length > 0 && <span class="badge warn">{incomplete.length} incomplete, so paused</span>}
        {skipped.length > 0 && <span class="badge bad">{skipped.length} left out</span>}
      </div>
      <KeyHint>↑ ↓ watches · Space ticks</KeyHint>
      <ul ref={useRowNavigation('li')} class="list import-preview" aria-label="Preview">
        {shown.map((row) =>
          'reason' in row ? (
            <li key={row} class="left-out">
              <strong class="clipped">{row.name}</strong>
              <p class="hint">Left out. {row.reason}</p>
            </li>
          ) : (
            <li key={row}>
              <Checkbox
                label={<Heading entry={row} watched={isWatched(row)} />}
                checked={chosen.has(row)}
                onChange={(wanted) => choose(row, wanted)}
              />
              <p class="hint clipped">{row.watch.url}</p>
              <p class="hint">{describe(row)}</p>
              {row.losses.map((loss) => (
                <p key={loss} class="hint loss">
                  Not carried over: {loss}
                </p>
              ))}
              {row.minorLosses && <p class="hint">Works without: {row.minorLosses.join(' ')}</p>}
            </li>
          ),
        )}
      </ul>
      {more}
    </>
  );
}

function Heading({ entry: { watch }, watched }: { entry: ImportedWatch; watched: boolean }): VNode {
  return (
    <>
      <strong class="grow clipped">{watch.name}</strong>
      {watched && <span class="badge">Already watched</span>}
      {watch.paused && <span class="badge warn">Paused</span>}
    </>
  );
}

/** It names every place that alerts go to, since a file from someone else may send them anywhere. */
function describe({ watch, secrets }: ImportedWatch): string {
  const { email = [], emailLink = [], content } = watch.delivery ?? {};
  const places = [...email, ...emailLink, ...(secrets.webhooks ?? []).map(({ url }) => new URL(url).host)];
  return [
    watch.intervalMs && describeInterval(watch.intervalMs),
    watch.rules?.only && `only ${watch.rules.only.join(', ')}`,
    watch.track && 'the price',
    watch.during && describeTimeLimit(watch),
    watch.method && 'sends a POST with your cookies',
    watch.rendered && 'read in a tab',
    watch.steps &&
      `does ${count(watch.steps.length, 'step')} in your name: ${watch.steps.map((step) => nameOfStep(step)).join(', ')}`,
    secrets.login && `signs in as ${secrets.login.user}`,
    places.length > 0 && `sends ${content ? 'the page’s content' : 'its name and link'} to ${places.join(', ')}`,
    watch.tags && `tagged ${watch.tags.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
