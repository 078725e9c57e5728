import { troubleAt } from '../../shared/text/user-file.ts';
import { unquoted } from '../../shared/text/values.ts';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import type { IniSection } from './sections.ts';

/** Turns a value into what it means, or throws what is wrong with it. */
type ValueParser<Value> = (text: string, line: number) => Value;

export interface SectionValues {
  all<Value>(verb: string, read: ValueParser<Value>): Value[];
  /** An empty value counts as none. */
  optional<Value>(verb: string, read: ValueParser<Value>): Value | undefined;
  required<Value>(verb: string, read: ValueParser<Value>): Value;
}

/** The values of a block. Whatever a reader throws is given the file and the line. */
export function valuesOf({ kind, line, settings }: IniSection, file: string): SectionValues {
  const given = (verb: string): IniSection['settings'] => settings.filter((each) => each.verb === verb && each.value);
  const all: SectionValues['all'] = (verb, read) =>
    given(verb).map((each) => withLineNumber(file, each.line, verb, () => read(each.value, each.line)));
  const optional: SectionValues['optional'] = (verb, read) => {
    const [first, ...others] = given(verb);
    const conflicting = others.find((other) => other.value !== first?.value);
    if (conflicting)
      throw troubleAt(file, conflicting.line, `${verb} already has another value on line ${first?.line}.`);
    return all(verb, read)[0];
  };
  return {
    all,
    optional,
    required<Value>(verb: string, read: ValueParser<Value>): Value {
      const value = optional(verb, read);
      if (value === undefined) throw troubleAt(file, line, `this [${kind}] block needs a ${verb}.`);
      return value;
    },
  };
}

export function withLineNumber<Value>(file: string, line: number, what: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw codeOf(error) === 'bad-file' ? error : troubleAt(file, line, `${what}: ${messageOf(error)}`);
  }
}

export function wildcards(text: string): string[] {
  return unquoted(text).split(/[;,]/).map(unquoted).filter(Boolean);
}
