import type { RenderableProps, VNode } from 'preact';
import { Checkbox, Field } from '../../../ui/field.tsx';
import type { FlagField, TextField, WatchFormValues } from './form-values.ts';

export interface WatchForm {
  readonly values: WatchFormValues;
  set(change: Partial<WatchFormValues>): void;
}

interface TextProps {
  readonly form: WatchForm;
  readonly name: TextField;
  readonly label: string;
  readonly hint?: string;
  readonly kind?: 'lines' | 'password';
}

export function FormText({ form, name, label, hint, kind }: TextProps): VNode {
  const control = {
    value: form.values[name],
    onInput: (event: Event) => form.set({ [name]: (event.currentTarget as HTMLInputElement).value }),
    autocomplete: 'off',
  };
  return (
    <Field label={label} hint={hint}>
      {kind === 'lines' ? (
        <textarea rows={2} spellcheck={false} {...control} />
      ) : (
        <input type={(kind ?? 'text') as 'text'} {...control} />
      )}
    </Field>
  );
}

export function FormCheckbox({ form, name, label }: { form: WatchForm; name: FlagField; label: string }): VNode {
  return <Checkbox label={label} checked={form.values[name]} onChange={(on) => form.set({ [name]: on })} />;
}

export function FormSection({ title, open, children }: RenderableProps<{ title: string; open?: boolean }>): VNode {
  return (
    <details name="watch-form" open={open}>
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
