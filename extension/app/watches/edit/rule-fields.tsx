import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { describeTraits } from '../../../../shared/diff/traits/traits.ts';
import { IGNORE_LISTS } from '../../../../shared/watch/watch.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox, InputField, MoreOptions } from '../../../ui/controls/field.tsx';
import { NumberFields, type NumberFieldsProps } from './number-fields.tsx';

const LIST_NAMES = { months: 'Months', days: 'Days of the week', general: 'Adverts and the like' };
const LINES = { rows: 2, spellcheck: false };

export function RuleFields({ onPick, ...form }: NumberFieldsProps & { onPick(): unknown }): VNode {
  const { values, set, bind, bindCheckbox } = form;
  const { ignoreLists, ignoreBlocks, picks, only, exclude } = values;
  const selectors = `${only}\n${exclude}`.split('\n').map((line) => line.trim());
  return (
    <>
      <MoreOptions name="watch-form" title="Regions">
        <div class="field-pair">
          <InputField {...LINES} label="Watch only" hint="CSS selectors, one a line." {...bind('only')} />
          <InputField {...LINES} label="Leave out" {...bind('exclude')} />
        </div>
        {picks
          .filter(({ selector }) => selectors.includes(selector))
          .map((pick) => (
            <div key={pick.selector} class="row" style={{ flexWrap: 'nowrap' }}>
              <span class="badge">Picked</span>
              <span class="grow clipped" title="Sitewake follows this one part wherever it moves.">
                <code>{pick.selector}</code> {pick.traits[0] && describeTraits(pick.traits[0])}
              </span>
              <Button
                label="Use as plain CSS"
                class="quiet"
                onClick={() => set({ picks: picks.filter((other) => other !== pick) })}
              />
            </div>
          ))}
        <div class="row">
          <Button label="Save and pick on the page" onClick={onPick} />
        </div>
      </MoreOptions>
      <MoreOptions name="watch-form" title="Ignore">
        <InputField
          {...LINES}
          label="Ignore words"
          hint="One word or phrase a line. It silences the paragraph, item or cell that holds it."
          {...bind('ignoreWords')}
        />
        <div class="row">
          {IGNORE_LISTS.map((list) => (
            <Checkbox
              key={list}
              label={LIST_NAMES[list]}
              checked={ignoreLists.includes(list)}
              onChange={(on) =>
                set({ ignoreLists: on ? [...ignoreLists, list] : ignoreLists.filter((other) => other !== list) })
              }
            />
          ))}
        </div>
        {ignoreBlocks.map((block, index) => (
          <div key={index} class="row">
            <span class="badge">{block.what === 'numbers' ? 'Numbers in' : 'Block'}</span>
            <span class="grow clipped">{block.text}</span>
            <IconButton
              icon={X}
              label="Stop ignoring"
              onClick={() => set({ ignoreBlocks: ignoreBlocks.toSpliced(index, 1) })}
            />
          </div>
        ))}
      </MoreOptions>
      <MoreOptions name="watch-form" title="Conditions">
        <Checkbox label="Only the product’s price and stock count" {...bindCheckbox('tracksPrice')} />
        <p class="hint">With any of the following, a change counts only when it meets one.</p>
        {(!values.tracksPrice || values.appears || values.disappears) && (
          <div class="field-pair">
            <InputField {...LINES} label="A word appears" hint="One word or phrase a line." {...bind('appears')} />
            <InputField {...LINES} label="A word disappears" {...bind('disappears')} />
          </div>
        )}
        <NumberFields {...form} />
        <Checkbox label="Additions only" {...bindCheckbox('additionsOnly')} />
        <Checkbox label="Skip states seen recently, for pages that flip back and forth" {...bindCheckbox('skipSeen')} />
      </MoreOptions>
    </>
  );
}
