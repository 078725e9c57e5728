import type { VNode } from 'preact';
import type { BrowserJob } from '../../../shared/job/browser-job.ts';
import type { JobView } from '../../../shared/job/saved-job.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { escapeRegExp } from '../../../shared/text/escape.ts';
import { splitGlobs } from '../../../shared/text/glob.ts';
import { Field, InputField } from '../../ui/controls/field.tsx';
import { IntervalSelect } from '../../ui/controls/interval-select.tsx';
import type { Form } from '../../ui/hooks/use-form.ts';

export interface FormProps<Kind extends BrowserJob> {
  readonly editing?: JobView & { readonly job: Kind };
  onClose(): void;
}

/** Splits the text of a pattern field. A saved pattern that is still there stays whole, even `Smith, Ann.pdf`. */
export function editedGlobs(text: string, saved: string[] = []): string[] {
  const withSeparator = saved.filter((glob) => splitGlobs(glob).length > 1).sort((a, b) => b.length - a.length);
  if (text === saved.join(', ')) return saved;
  if (withSeparator.length === 0) return splitGlobs(text);
  const whole = new RegExp(`(?<=^|[,;])\\s*(${withSeparator.map(escapeRegExp).join('|')})\\s*(?=$|[,;])`);
  // `split` puts what the group captured at the odd places.
  return text.split(whole).flatMap((part, index) => (index % 2 === 1 ? part : splitGlobs(part)));
}

export function ScheduleField(props: { value: number; onChange(ms: number): unknown }): VNode {
  return (
    <Field label="Schedule">
      <IntervalSelect shortest={5 * MINUTE} never="Only when I say" {...props} />
    </Field>
  );
}

interface LoginFieldsProps extends Pick<Form<{ user: string; password: string }>, 'bind'> {
  readonly hasPassword?: boolean;
  readonly nobody?: string;
}

export function LoginFields({ bind, hasPassword, nobody }: LoginFieldsProps): VNode {
  return (
    <div class="job-pair">
      <InputField label="User" autocomplete="off" spellcheck={false} placeholder={nobody} {...bind('user')} />
      <InputField
        label="Password"
        hint="Kept by the host, not in the browser."
        type="password"
        autocomplete="new-password"
        placeholder={hasPassword ? 'Unchanged' : ''}
        {...bind('password')}
      />
    </div>
  );
}

export const FOLDER_HINT = 'A name in your Sitewake folder, or a full path, which you then allow once in a terminal.';
