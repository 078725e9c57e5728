import type {
  ComponentChildren,
  DetailsHTMLAttributes,
  InputHTMLAttributes,
  LooseInputHTMLAttributes,
  SelectHTMLAttributes,
  VNode,
} from 'preact';

interface FieldProps {
  readonly label: string;
  readonly hint?: ComponentChildren;
  /** One input, select or textarea. */
  readonly children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): VNode {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span class="field-name">{label}</span>
        {children}
      </label>
      {hint && <span class="hint">{hint}</span>}
    </div>
  );
}

interface InputProps extends Omit<LooseInputHTMLAttributes<HTMLInputElement>, 'onChange'> {
  /** Makes it a text area of this many lines. */
  readonly rows?: number;
  readonly wrap?: 'off';
  /** Called at every keystroke. */
  onChange?(text: string): unknown;
}

export function Input({ onChange, ...props }: InputProps): VNode {
  const Control = (props.rows ? 'textarea' : 'input') as 'input';
  return <Control {...(props as InputHTMLAttributes)} onInput={(event) => onChange?.(event.currentTarget.value)} />;
}

export function InputField({ label, hint, ...input }: InputProps & Omit<FieldProps, 'children'>): VNode {
  return (
    <Field label={label} hint={hint}>
      <Input {...input} />
    </Field>
  );
}

export function SearchInput({ label, ...input }: InputProps & { label: string }): VNode {
  return <Input type="search" aria-label={label} placeholder="Search" {...input} />;
}

export type SelectAttributes = Pick<SelectHTMLAttributes<HTMLSelectElement>, 'name' | 'class' | 'aria-label'>;

interface SelectProps<Value extends string | number> extends SelectAttributes {
  readonly value: Value;
  /** The label of each value, as an object or as pairs. */
  readonly options: Readonly<Record<Value, string>> | (readonly [value: Value, label: string])[];
  onChange(value: NoInfer<Value>): unknown;
}

export function Select<Value extends string | number>({ options, onChange, ...select }: SelectProps<Value>): VNode {
  const pairs = Array.isArray(options) ? options : Object.entries<string>(options);
  return (
    <select {...select} onChange={(event) => onChange(pairs[event.currentTarget.selectedIndex]?.[0] as Value)}>
      {pairs.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

interface CheckboxProps {
  readonly label: ComponentChildren;
  readonly checked: boolean;
  onChange(checked: boolean): unknown;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): VNode {
  return (
    <label class="choice">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** Fields that stay folded away until the user asks for them. */
export function MoreOptions({ title, children, ...details }: DetailsHTMLAttributes & { title: string }): VNode {
  return (
    <details {...details}>
      <summary>{title}</summary>
      <div class="stack more-options">{children}</div>
    </details>
  );
}
