import { useState } from 'preact/hooks';

export interface Form<Values> {
  readonly values: Values;
  /** The props that tie a control to one value. */
  bind<Key extends keyof Values>(key: Key): { value: Values[Key]; onChange(value: Values[Key]): void };
  bindCheckbox(key: keyof Values): { checked: boolean; onChange(checked: boolean): void };
}

export function useForm<Values>(initial: Values): Form<Values> {
  const [values, setValues] = useState(initial);
  const setter = (key: keyof Values) => (value: unknown) => setValues((before) => ({ ...before, [key]: value }));
  return {
    values,
    bind: (key) => ({ value: values[key], onChange: setter(key) }),
    bindCheckbox: (key) => ({ checked: Boolean(values[key]), onChange: setter(key) }),
  };
}
