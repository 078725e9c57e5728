import { useState } from 'preact/hooks';

export interface Form<Values> {
  readonly values: Values;
  set(change: Partial<Values>): void;
  /** The props that tie a control to one value. */
  bind<Key extends keyof Values>(key: Key): { value: Values[Key]; onChange(value: Values[Key]): void };
  bindCheckbox(key: keyof Values): { checked: boolean; onChange(checked: boolean): void };
}

export function formOf<Values>(values: Values, set: Form<NoInfer<Values>>['set']): Form<Values> {
  const setter = (key: keyof Values) => (value: unknown) => set({ [key]: value } as Partial<Values>);
  return {
    values,
    set,
    bind: (key) => ({ value: values[key], onChange: setter(key) }),
    bindCheckbox: (key) => ({ checked: Boolean(values[key]), onChange: setter(key) }),
  };
}

export function useForm<Values>(initial: Values): Form<Values> {
  const [values, setValues] = useState(initial);
  return formOf(values, (change) => setValues((before) => ({ ...before, ...change })));
}
