import { maybeSecret } from '../../render/steps/step.ts';
import { knownKey, type Line, linesOf, troubleAt } from '../../text/user-file.ts';
import { unquoted } from '../../text/values.ts';
import { codeOf, messageOf } from '../../trouble.ts';
import type { IgnoreFileReader } from '../ignore-words.ts';
import { entryOf, type ListEntry } from './entry.ts';
import { clearsDefault, KEYS, type ListKey, type ListValues } from './keys.ts';

interface UrlList {
  readonly entries: readonly ListEntry[];
  /** What is allowed, but may not be what was meant. */
  readonly warnings: readonly string[];
}

interface ListSection {
  readonly line: number;
  readonly values: ListValues;
}

const KEY_NAMES = Object.keys(KEYS) as ListKey[];
const CREDENTIAL = /auth|cookie|key|token|secret/;

/** `file` names the list in messages. */
export function readUrlList(text: string, file: string, readIgnoreFile: IgnoreFileReader): UrlList {
  const entries: ListEntry[] = [];
  const warnings: string[] = [];
  let defaults: ListValues = {};
  for (const { line, values } of sectionsOf(text, file)) {
    if (values.URL) {
      const all = { ...defaults, ...values };
      // A POST may have effects, so it is retried only where its own section asks for that.
      if (all.Body || all.Method === 'POST') all.Retry = values.Retry;
      try {
        entries.push(entryOf(values.URL, all, line, readIgnoreFile));
      } catch (error) {
        throw codeOf(error) === 'bad-value' ? troubleAt(file, line, messageOf(error)) : error;
      }
      continue;
    }
    if (values.Header?.some(([name]) => CREDENTIAL.test(name))) {
      throw troubleAt(file, line, 'as a default, this Header would give its secret to every site. Put it under a URL.');
    }
    if (values.Body) throw troubleAt(file, line, 'as a default, this Body would go to every site. Put it under a URL.');
    if (values.Step?.some((step) => step.action === 'fill' && maybeSecret(step))) {
      throw troubleAt(file, line, 'as a default, this Step would type its text on every site. Put it under a URL.');
    }
    if (values.Name) {
      const advice = 'If it belongs to one page, remove the blank line between it and that URL.';
      warnings.push(
        troubleAt(file, line, `this section has a Name but no URL, so it sets defaults. ${advice}`).message,
      );
    }
    defaults = { ...defaults, ...values, ...(values.Auth && { Auth: { ...values.Auth, inherited: true } }) };
  }
  return { entries, warnings };
}

function* sectionsOf(text: string, file: string): Iterable<ListSection> {
  let section: ListSection | undefined;
  for (const line of linesOf(text)) {
    if (line.text.startsWith('#')) continue;
    const [key, value] = line.text === '' ? [] : readLine(line, file);
    // A second URL in a section that began with its URL starts a new section, as if after a blank line.
    if (section && (!key || (key === 'URL' && Object.keys(section.values)[0] === key))) {
      yield section;
      section = undefined;
    }
    if (!key) continue;
    section ??= { line: line.number, values: {} };
    const earlier = section.values[key];
    const isList = Array.isArray(earlier) && Array.isArray(value);
    if (earlier !== undefined && !isList && JSON.stringify(earlier) !== JSON.stringify(value)) {
      throw troubleAt(file, line.number, `${key} is given twice in one section. Is a blank line missing above?`);
    }
    Object.assign(section.values, { [key]: isList ? [...earlier, ...value] : value });
  }
  if (section) yield section;
}

function readLine({ number, text }: Line, file: string): [ListKey, ListValues[ListKey]] {
  const [, name, written = ''] = /^([\w -]*\w)\s*=\s*(.*)$/s.exec(text) ?? [];
  // The line is not quoted, as it may hold a password.
  if (!name) throw troubleAt(file, number, 'expected a key and its value, like URL = https://example.org/.');
  const key = Object.hasOwn(KEYS, name) ? (name as ListKey) : knownKey(name, KEY_NAMES, file, number);
  try {
    return [key, key !== 'URL' && clearsDefault(key, written) ? undefined : KEYS[key](unquoted(written))];
  } catch (error) {
    throw troubleAt(file, number, `${key}: ${messageOf(error)}`);
  }
}
