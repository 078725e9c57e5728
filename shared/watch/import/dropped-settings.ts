import { shorten } from '../../text/format.ts';
import { oneLine } from '../../text/one-line.ts';

/** What an importer knows about the keys of another program's file. A key that it does not know counts as lost. */
export interface KeyTable {
  /** Carried over, or mere state such as the time of the last check. */
  readonly handled: readonly string[];
  /** Not carried over, but the watch finds the same changes without them. */
  readonly minor?: readonly string[];
  /** The values that mean "not set", where those are not empty or false. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** How to name a key to the user. */
  readonly descriptions?: Readonly<Record<string, string>>;
}

/** A setting that is not carried over. Unless it is minor, its watch arrives paused. */
export interface DroppedSetting {
  readonly text: string;
  readonly isMinor: boolean;
}

export function quoted(text: string): string {
  return `“${shorten(oneLine(text), 80)}”`;
}

export function minor(text: string): DroppedSetting {
  return { text, isMinor: true };
}

/** The settings of `entry` that are not carried over. Their values are not quoted, as they may be secret. */
export function droppedSettings(entry: object | null | undefined, table: KeyTable): DroppedSetting[] {
  const defaults = new Map(Object.entries(table.defaults ?? {}));
  const descriptions = new Map(Object.entries(table.descriptions ?? {}));
  return Object.entries(entry ?? {}).flatMap(([key, value]) => {
    if (table.handled.includes(key)) return [];
    const isSet = defaults.has(key) ? value !== null && value !== defaults.get(key) : isFilled(value);
    const text = descriptions.get(key) ?? `The setting ${quoted(key)}.`;
    return isSet ? { text, isMinor: table.minor?.includes(key) ?? false } : [];
  });
}

/** Whether a value is set. A group that is switched off, such as `{enabled: false, monday: …}`, counts as not set. */
export function isFilled(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  return !('enabled' in value && value.enabled === false) && Object.values(value).some(isFilled);
}
