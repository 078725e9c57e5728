import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { describeTraits } from '../../../../shared/diff/traits/traits.ts';
import { IGNORE_LISTS } from '../../../../shared/watch/watch.ts';
import { Checkbox } from '../../../ui/field.tsx';
import { IconButton } from '../../../ui/icon-button.tsx';
import { FormCheckbox, FormSection, FormText, type WatchForm } from './form-controls.tsx';

const LIST_NAMES = { months: 'Months', days: 'Days of the week', general: 'Adverts and the like' };

export function RuleFields({ form, onPick }: { form: WatchForm; onPick(): unknown }): VNode {
  const { ignoreLists, ignoreBlocks, picks, only, exclude } = form.values;
  const selectors = `${only}\n${exclude}`.split('\n').map((line) => line.trim());
  return (
    <>
      <FormSection title="Regions">
        <div class="field-pair">
          <FormText form={form} name="only" kind="lines" label="Watch only" hint="CSS selectors, one a line." />
          <FormText form={form} name="exclude" kind="lines" label="Leave out" />
        </div>
        {picks
          .filter(({ selector }) => selectors.includes(selector))
          .map((pick) => (
            <div key={pick.selector} class="row" style={{ flexWrap: 'nowrap' }}>
              <span class="badge">Picked</span>
              <span class="grow clipped" title="Sitewake follows this one part wherever it moves.">
                <code>{pick.selector}</code> {pick.traits[0] && describeTraits(pick.traits[0])}
              </span>
              <button
                type="button"
                class="quiet"
                onClick={() => form.set({ picks: picks.filter((other) => other !== pick) })}
              >
                Use as plain CSS
              </button>
            </div>
          ))}
        <div class="row">
          <button type="button" onClick={onPick}>
            Save and pick on the page
          </button>
        </div>
      </FormSection>
      <FormSection title="Ignore">
        <FormText
          form={form}
          name="ignoreWords"
          kind="lines"
          label="Ignore words"
          hint="One word or phrase a line. It silences the paragraph, item or cell that holds it."
        />
        <div class="row">
          {IGNORE_LISTS.map((list) => (
            <Checkbox
              key={list}
              label={LIST_NAMES[list]}
              checked={ignoreLists.includes(list)}
              onChange={(on) =>
                form.set({ ignoreLists: on ? [...ignoreLists, list] : ignoreLists.filter((other) => other !== list) })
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
              onClick={() => form.set({ ignoreBlocks: ignoreBlocks.toSpliced(index, 1) })}
            />
          </div>
        ))}
      </FormSection>
      <FormSection title="Conditions">
        <p class="hint">With any of these four, a change counts only when it meets one.</p>
        <div class="field-pair">
          <FormText form={form} name="appears" kind="lines" label="A word appears" hint="One word or phrase a line." />
          <FormText form={form} name="disappears" kind="lines" label="A word disappears" />
        </div>
        <div class="field-pair">
          <FormText form={form} name="below" label="A number goes below" />
          <FormText form={form} name="above" label="A number goes above" />
        </div>
        <FormCheckbox form={form} name="additionsOnly" label="Additions only" />
        <FormCheckbox
          form={form}
          name="skipSeen"
          label="Skip states seen recently, for pages that flip back and forth"
        />
      </FormSection>
    </>
  );
}
