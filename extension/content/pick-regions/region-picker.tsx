import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';
import type { Regions } from '../../../shared/watch/watch.ts';
import { regionService } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import { type OutlineBox, startElementPicker } from '../overlay/element-picker.tsx';
import { PickedParts } from './picked-parts.ts';
import { mainContent } from './selectors.ts';

type PickMode = 'only' | 'exclude';

const MODES: Readonly<Record<PickMode, { button: string } & Omit<OutlineBox, 'element'>>> = {
  only: { button: 'Watch only', tone: 'chosen', label: 'Watched' },
  exclude: { button: 'Leave out', tone: 'left-out', label: 'Left out' },
};
const modes = Object.keys(MODES) as PickMode[];

function describe({ only, exclude }: Regions): string {
  const watched = only.length > 0 ? count(only.length, 'part') : 'the whole page';
  return `Watching ${watched}${exclude.length > 0 ? `, leaving out ${count(exclude.length, 'part')}` : ''}`;
}

export function startRegionPicker(stored: Regions): void {
  const parts = new PickedParts(stored);
  let regions = parts.initial;
  let mode: PickMode = 'only';
  const picking = startElementPicker({ label: 'Choose what Sitewake watches', onPick });

  function show(bar: VNode): void {
    const outlines = modes.flatMap((each) =>
      regions[each].flatMap((selector) => parts.elementsOf(selector)).map((element) => ({ ...MODES[each], element })),
    );
    picking.show(bar, outlines);
  }

  function update(next: Regions, nextMode = mode): void {
    [regions, mode] = [next, nextMode];
    show(bar());
  }

  function startOver(next: Regions, nextMode: PickMode): void {
    parts.clear();
    update(next, nextMode);
  }

  /** A click in a part that was picked takes it back. */
  function onPick(element: Element): void {
    const others = regions[mode].filter(
      (selector) => !parts.elementsOf(selector).some((part) => part.contains(element)),
    );
    update({ ...regions, [mode]: others.length < regions[mode].length ? others : [...others, parts.add(element)] });
  }

  async function save(): Promise<void> {
    show(<p role="status">Saving…</p>);
    const { problem, note } = await regionService
      .save(parts.withPicks(regions))
      .catch((error) => ({ problem: messageOf(error), note: undefined }));
    show(
      <div class="row">
        <p role="status">{problem ?? `${describe(regions)}. ${note}`}</p>
        <Button label="Close" onClick={picking.close} />
      </div>,
    );
    if (!problem) setTimeout(picking.close, 3000);
  }

  const bar = (): VNode => (
    <>
      <div>
        <h2 aria-live="polite">{describe(regions)}</h2>
        <p class="hint">
          Click parts of the page, and click again to take one back. Or use the arrows and Enter, and Tab for these
          buttons.
        </p>
      </div>
      <div class="row">
        {modes.map((each) => (
          <Button
            label={MODES[each].button}
            key={each}
            aria-pressed={mode === each}
            onClick={() => update(regions, each)}
          />
        ))}
        <Button label="Main content only" class="quiet" onClick={() => startOver(mainContent(), 'exclude')} />
        <Button label="Whole page" class="quiet" onClick={() => startOver({ only: [], exclude: [] }, 'only')} />
        <span class="grow" />
        <div class="row">
          <Button label="Cancel" onClick={picking.close} />
          <Button label="Save" class="primary" onClick={save} />
        </div>
      </div>
    </>
  );

  update(regions);
}
