import type { VNode } from 'preact';
import { METHODS } from '../../../../shared/watch/request.ts';
import { Field, InputField, MoreOptions, Select } from '../../../ui/controls/field.tsx';
import type { WatchForm } from './form-values.ts';

const LINES = { rows: 2, spellcheck: false };

export function HoursFields({ bind }: WatchForm): VNode {
  return (
    <MoreOptions name="watch-form" title="Days and hours">
      <div class="field-pair">
        <InputField
          {...LINES}
          label="Check only during"
          hint="Such as Mon-Fri 9:00-17:30, one a line."
          {...bind('during')}
        />
        <InputField label="Time zone" hint="Such as Europe/Berlin. By default this computer’s." {...bind('timeZone')} />
      </div>
    </MoreOptions>
  );
}

export function RequestFields({ values, bind }: WatchForm): VNode {
  return (
    <MoreOptions name="watch-form" title="Method, body and headers">
      <Field label="Method">
        <Select options={METHODS.map((method) => [method, method] as const)} {...bind('method')} />
      </Field>
      {values.method === 'POST' && (
        <InputField
          {...LINES}
          label="Body"
          hint="JSON, XML, or a form’s fields such as q=oars&page=1. It is sent once at every check."
          {...bind('body')}
        />
      )}
      <InputField {...LINES} label="Headers" hint="Such as Accept-Language: de, one a line." {...bind('headers')} />
      <p class="hint">Your browser’s cookies for the site are sent too. Exports and backups hold no body or headers.</p>
    </MoreOptions>
  );
}
