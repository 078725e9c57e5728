import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { nextPageOf } from '../../../../shared/pluck/check/next-page.ts';
import type { LoadedPage } from '../../../background/pluck/load-page.ts';
import { Checkbox } from '../../../ui/controls/field.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';

const USUAL_PAGES = 3;

/** Shows only on a page that has a next one. */
export function NextPages({
  page,
  value,
  onChange,
}: {
  page: LoadedPage;
  value: number;
  onChange(pages: number): void;
}): VNode | undefined {
  // Looked for when the browser is idle, so that it holds up no click.
  const hasNext = useLoaded([], () =>
    new Promise((done) => requestIdleCallback(done, { timeout: 1000 })).then(() => !!nextPageOf(page.source, page.url)),
  );
  // A number from an imported configuration survives being unticked and ticked.
  const pages = useMemo(() => (value > 1 ? value : USUAL_PAGES), []);
  if (!hasNext && value === 1) return undefined;
  return (
    <Checkbox
      label={`Follow "Next", for ${pages} pages in all`}
      checked={value > 1}
      onChange={(isOn) => onChange(isOn ? pages : 1)}
    />
  );
}
