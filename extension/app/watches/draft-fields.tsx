import type { ComponentChildren, VNode } from 'preact';
import { Checkbox, Field } from '../../ui/field.tsx';
import type { Draft, FlagField, TextField } from './draft.ts';

export interface Form {
  readonly draft: Draft;
  set(change: Partial<Draft>): void;
}

interface TextProps {
  readonly form: Form;
  readonly name: TextField;
  readonly label: string;
  readonly hint?: string;
  readonly kind?: 'lines' | 'password';
}

export function Text({ form, name, label, hint, kind }: TextProps): VNode {
  const control = {
    value: form.draft[name],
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

export function Flag({ form, name, label }: { form: Form; name: FlagField; label: string }): VNode {
  return <Checkbox label={label} checked={form.draft[name]} onChange={(on) => form.set({ [name]: on })} />;
}

export function Section({
  title,
  open,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <details name="watch-form" open={open}>
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
