import { getOrCreate } from '../../get-or-create.ts';
import { LIMITS } from '../../limits.ts';
import type { RegexMatch, RegexMatcher } from '../../regex/matcher.ts';
import { type PerlPattern, translatePerl } from '../../regex/perl.ts';
import { count, formatBytes } from '../../text/format.ts';
import { Trouble } from '../../trouble.ts';
import type { Extraction } from '../result.ts';
import { isAddressField, type Recipe } from '../target.ts';
import { fieldText, safeAddress, withoutCdata, withoutJsonEscapes } from '../values.ts';

/** The source offsets of the items. Each row is a RegexMatch with one group for each field. */
export interface Captures {
  readonly fields: string[];
  readonly rows: readonly RegexMatch[];
  /** Set when the offsets count in this markup, which was generated from the fields, and not in the page. */
  readonly source?: string;
}

interface FieldPattern {
  readonly pattern: PerlPattern;
  /** Each field's groups. Alternatives may share a name, and the first that matched counts. */
  readonly groupsOf: ReadonlyMap<string, readonly number[]>;
}

const JSON_START = /^\s*(?:\[\s*)*[[{]\s*"/;
const MAX_COMPILED = 1000;
const compiled = new Map<string, FieldPattern>();

/** Cached, because a template asks at every tag, and the targets of one site often share a regex. */
export function compileRegex(recipe: Recipe): FieldPattern {
  if (compiled.size >= MAX_COMPILED) compiled.clear();
  return getOrCreate(compiled, JSON.stringify([recipe.regex, recipe.fields]), () => translate(recipe));
}

function translate({ regex = '', fields = [] }: Recipe): FieldPattern {
  const pattern = translatePerl(regex);
  const groups = pattern.groups.length > 0 ? pattern.groups : [{ index: 0, name: fields[0] ?? 'text' }];
  const given = groups.flatMap(({ name }) => name ?? []);
  const byPlace = !fields.every((field) => given.includes(field));
  if (byPlace && fields.length > groups.length) {
    const has = count(pattern.groups.length, 'group');
    throw new Trouble('bad-regex', `There are ${fields.length} fields, but the regex has ${has} in brackets.`);
  }
  const groupsOf = new Map<string, number[]>();
  for (const [place, { index, name }] of groups.entries()) {
    const field = (byPlace && fields[place]) || name || (fields.length + given.length === 0 && `field${place + 1}`);
    if (field) groupsOf.set(field, [...(groupsOf.get(field) ?? []), index]);
  }
  return { pattern, groupsOf };
}

export async function captureByRegex(recipe: Recipe, source: string, match: RegexMatcher): Promise<Captures> {
  const { pattern, groupsOf } = compileRegex(recipe);
  const columns = [[0], ...groupsOf.values()];
  const rows: RegexMatch[] = [];
  for (const found of await match(pattern, source)) {
    const row: number[] = [];
    for (const indexes of columns) {
      const index = indexes.find((each) => found[2 * each] !== -1) ?? -1;
      row.push(found[2 * index] ?? -1, found[2 * index + 1] ?? -1);
    }
    // `.*` also matches the empty string at the end, which is no item.
    if (row.some((offset, place) => place % 2 === 1 && offset !== row[place - 1])) rows.push(row);
  }
  return { fields: [...groupsOf.keys()], rows };
}

/** One row's fields as text. */
export function itemOf(
  row: RegexMatch,
  fields: readonly string[],
  source: string,
  base: string,
): Extraction['items'][number] {
  const unwrap = JSON_START.test(source) ? withoutJsonEscapes : withoutCdata;
  const markup = fields.map((_, index) => unwrap(source.slice(row[2 * index + 2], row[2 * index + 3])));
  const values = markup.map((text, index) =>
    isAddressField(fields[index] ?? '') ? safeAddress(text, base) : fieldText(text),
  );
  return markup.some((text) => text.includes('<')) ? { values, markup } : { values };
}

export function itemsOf({ fields, rows }: Captures, source: string, base: string): Extraction['items'] {
  // Lookaheads and nested elements can capture the same text over and over.
  let size = 0;
  for (const row of rows) for (let at = 2; at < row.length; at += 2) size += (row[at + 1] ?? 0) - (row[at] ?? 0);
  if (size > LIMITS.pageBytes) throw tooMuchText();
  return rows.map((row) => itemOf(row, fields, source, base));
}

export function tooMuchText(): Trouble {
  return new Trouble('too-large', `The items hold more than ${formatBytes(LIMITS.pageBytes)}. Capture less.`);
}
