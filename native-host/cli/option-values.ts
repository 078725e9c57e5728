import { InvalidArgumentError, Option } from 'commander';
import { RENDER_MODES } from '../../shared/crawl/drawing/options.ts';
import { parseWebUrl, withoutFragment, withoutLogin } from '../../shared/net/address.ts';

/** A commander parser for a count of at least 1. */
export function positiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 1 or more.');
}

/** A commander parser for an option that may be repeated. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** A whole address, or a path on the site of `start`. */
export function resolveLink(link: string, start: string): string {
  return withoutFragment(withoutLogin(parseWebUrl(link.startsWith('/') ? new URL(start).origin + link : link).href));
}

/** A commander parser for a flag that counts how often it is given. */
export function counted(_value: string, earlier: number): number {
  return earlier + 1;
}

export function renderOption(): Option {
  return new Option('--render <when>', 'let the installed browser run the scripts of pages')
    .choices(RENDER_MODES)
    .default('auto');
}
