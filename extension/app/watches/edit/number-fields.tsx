import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { parseNumber } from '../../../../shared/text/numbers.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../../shared/try-or-undefined.ts';
import { formatReading, type NumberSettings } from '../../../../shared/watch/price/reading.ts';
import type { Watch } from '../../../../shared/watch/watch.ts';
import { watchService } from '../../../messages/services.ts';
import { Checkbox, InputField } from '../../../ui/controls/field.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { rulesIn, type WatchForm } from './form-values.ts';

export interface NumberFieldsProps extends WatchForm {
  readonly id: string;
  readonly watch: Watch;
}

interface Preview {
  readonly text: string;
  readonly isFound: boolean;
}

async function describeReading(id: string, settings: NumberSettings): Promise<Preview> {
  try {
    const reading = await watchService.previewReading({ id, settings });
    if (reading) return { text: `Sitewake reads ${formatReading(reading)}.`, isFound: true };
    return { text: 'Sitewake finds no price or number to compare. Pick one under Regions.', isFound: false };
  } catch (error) {
    return { text: messageOf(error), isFound: false };
  }
}

/** What the last copy of the page gives with the settings as they are typed. */
function ReadingPreview({ id, watch, values }: NumberFieldsProps): VNode {
  // A half-typed limit is no error yet.
  const limit = (text: string): number | undefined => tryOrUndefined(() => parseNumber(text));
  const settings: NumberSettings = {
    track: values.tracksPrice ? 'price' : undefined,
    rules: rulesIn(values, watch),
    ignoreLists: values.ignoreLists,
    conditions: {
      below: limit(values.below),
      above: limit(values.above),
      fallsBy: limit(values.fallsBy),
      backInStock: values.backInStock || undefined,
    },
  };
  // The last result stays until the next is ready, so the line does not flicker at each key.
  const last = useRef<Preview>(null);
  last.current = useLoaded([], () => describeReading(id, settings), [JSON.stringify(settings)]) ?? last.current;
  const found = last.current;
  const line = useRef<HTMLParagraphElement>(null);
  // In a low window, the line would be out of sight while a limit is typed.
  useEffect(() => line.current?.scrollIntoView({ block: 'nearest' }), [values.below, values.above]);
  return (
    <p ref={line} class={found?.isFound === false ? 'notice warn' : 'notice'} role="status">
      {found?.text ?? 'Reading the page…'}
    </p>
  );
}

export function NumberFields(props: NumberFieldsProps): VNode {
  const { values, bind, bindCheckbox } = props;
  const { tracksPrice, below, above, fallsBy, backInStock } = values;
  const subject = tracksPrice ? 'The price' : 'A number';
  return (
    <>
      <div class="field-pair">
        <InputField label={`${subject} goes below`} {...bind('below')} />
        <InputField label={`${subject} goes above`} {...bind('above')} />
      </div>
      {(tracksPrice || backInStock || (below + above + fallsBy).trim()) && <ReadingPreview {...props} />}
      <InputField
        label={`${subject} falls by`}
        hint="Such as 10%, from its highest since the last alert."
        {...bind('fallsBy')}
      />
      <Checkbox label="The product is back in stock" {...bindCheckbox('backInStock')} />
    </>
  );
}
