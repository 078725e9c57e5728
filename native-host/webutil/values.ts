import { troubleAt } from '../../shared/text/user-file.ts';
import { unquoted } from '../../shared/text/values.ts';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import type { Section } from './sections.ts';

/** Turns a value into what it means, or throws what is wrong with it. */
type Reader<Value> = (text: string, line: number) => Value;

export interface Values {
  all<Value>(verb: string, read: Reader<Value>): Value[];
  /** An empty value counts as none. */
  optional<Value>(verb: string, read: Reader<Value>): Value | undefined;
  required<Value>(verb: string, read: Reader<Value>): Value;
}

/** The values of a block. Whatever a reader throws is given the file and the line. */
export function valuesOf({ kind, line, settings }: Section, file: string): Values {
  const given = (verb: string): Section['settings'] => settings.filter((each) => each.verb === verb && each.value);
  const all: Values['all'] = (verb, read) =>
    given(verb).map((each) => atLine(file, each.line, verb, () => read(each.value, each.line)));
  const optional: Values['optional'] = (verb, read) => {
    const [first, ...others] = given(verb);
    const rival = others.find((other) => other.value !== first?.value);
    if (rival) throw troubleAt(file, rival.line, `${verb} already has another value on line ${first?.line}.`);
    return all(verb, read)[0];
  };
  return {
    all,
    optional,
    required<Value>(verb: string, read: Reader<Value>): Value {
      const value = optional(verb, read);
      if (value === undefined) throw troubleAt(file, line, `this [${kind}] block needs a ${verb}.`);
      return value;
    },
  };
}

export function atLine<Value>(file: string, line: number, what: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw codeOf(error) === 'bad-file' ? error : troubleAt(file, line, `${what}: ${messageOf(error)}`);
  }
}

export function wildcards(text: string): string[] {
  return unquoted(text).split(/[;,]/).map(unquoted).filter(Boolean);
}
