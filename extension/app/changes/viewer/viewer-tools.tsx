import { ChevronDown, ChevronUp, EyeOff, PanelTop, Strikethrough } from 'lucide-preact';
import type { Ref, VNode } from 'preact';
import { HIGHLIGHT_COLORS, type HighlightColor } from '../../../../shared/diff/change.ts';
import { HIGHLIGHT_PALETTE } from '../../../../shared/diff/show/highlight-style.ts';
import { showRemoved } from '../../../storage/watch/settings.ts';
import { Button, IconButton, ToolButton } from '../../../ui/controls/button.tsx';
import type { FoldedMenus } from './use-folded-menus.ts';

const LAYOUTS = ['Inline', 'Side by side', 'List'] as const;
export type ViewerLayout = (typeof LAYOUTS)[number];

interface ViewerToolsProps {
  readonly current: number;
  readonly total: number;
  /** What to say while there is no change to count. */
  readonly idle: string;
  readonly layout: ViewerLayout;
  readonly color: HighlightColor;
  readonly showsRemoved: boolean;
  readonly ignoreButton: Ref<HTMLButtonElement>;
  readonly menus: Pick<FoldedMenus, 'foldable' | 'isFolded'>;
  onFold(): void;
  onStep(by: 1 | -1): void;
  onIgnore(): void;
  onLayout(layout: ViewerLayout): void;
  onColor(color: HighlightColor): unknown;
}

export function ViewerTools(props: ViewerToolsProps): VNode {
  const { current, total, layout, color, showsRemoved, menus, onStep } = props;
  const inMenus = (
    <span>
      {menus.foldable} <span class="wide-only">in menus</span>
    </span>
  );
  return (
    <div class="row viewer-tools">
      <div class="row">
        <IconButton
          icon={ChevronUp}
          label="Previous change (P)"
          data-repeats
          disabled={!total}
          onClick={() => onStep(-1)}
        />
        <output>{total ? `Change ${current + 1} of ${total}` : props.idle}</output>
        <IconButton
          icon={ChevronDown}
          label="Next change (N)"
          data-repeats
          disabled={!total}
          onClick={() => onStep(1)}
        />
      </div>
      <div class="row">
        <ToolButton
          icon={EyeOff}
          label="Ignore this"
          ref={props.ignoreButton}
          title="Ignore this change (I)"
          disabled={!total}
          onClick={props.onIgnore}
        />
        <ToolButton
          icon={Strikethrough}
          label="Removed text"
          title="Show removed text (R)"
          aria-pressed={showsRemoved && layout !== 'Side by side'}
          disabled={layout === 'Side by side'}
          onClick={() => showRemoved.set(!showsRemoved)}
        />
        {menus.foldable > 0 && (
          <Button
            icon={PanelTop}
            label={inMenus}
            class="quiet"
            title="Show the changes in menus and footers (M)"
            aria-pressed={!menus.isFolded}
            onClick={props.onFold}
          />
        )}
      </div>
      <span class="grow" />
      <div class="row" role="radiogroup" aria-label="Highlight colour">
        {HIGHLIGHT_COLORS.map((each) => (
          <input
            key={each}
            type="radio"
            name="color"
            class="swatch"
            aria-label={each}
            title={each}
            style={{ background: HIGHLIGHT_PALETTE[each].background }}
            checked={each === color}
            onChange={() => props.onColor(each)}
          />
        ))}
      </div>
      <div class="row">
        {LAYOUTS.map((each) => (
          <Button
            label={each}
            key={each}
            class="quiet"
            aria-pressed={each === layout}
            onClick={() => props.onLayout(each)}
          />
        ))}
      </div>
    </div>
  );
}
