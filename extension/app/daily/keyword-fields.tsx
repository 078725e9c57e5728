import type { VNode } from 'preact';
import { splitKeywords } from '../../../shared/pluck/result.ts';
import type { PluckTarget } from '../../../shared/pluck/target.ts';
import { Field, Input } from '../../ui/controls/field.tsx';

/** As typed, with commas. */
export type Keywords = Readonly<Record<'include' | 'exclude', string>>;

export function keywordsOf({ include = [], exclude = [] }: Partial<PluckTarget> = {}): Keywords {
  return { include: include.join(', '), exclude: exclude.join(', ') };
}

export function filtersOf({ include, exclude }: Keywords): Pick<PluckTarget, 'include' | 'exclude'> {
  return { include: splitKeywords(include), exclude: splitKeywords(exclude) };
}

export function KeywordFields({ value, onChange }: { value: Keywords; onChange(keywords: Keywords): void }): VNode {
  const input = (name: keyof Keywords, placeholder: string): VNode => (
    <Input value={value[name]} placeholder={placeholder} onChange={(text) => onChange({ ...value, [name]: text })} />
  );
  return (
    <>
      <Field label="Only items with">{input('include', 'Any words')}</Field>
      <Field label="Never items with" hint="Words or phrases, with commas between. ship* also finds shipyard.">
        {input('exclude', 'No words')}
      </Field>
    </>
  );
}
