import type { SnapshotContent } from '../../diff/read/content.ts';
import type { Conversion } from '../../formats/format.ts';
import { Trouble } from '../../trouble.ts';
import type { Watch } from '../watch.ts';

export function hasTextConditions({ conditions: { appears, disappears, below, above } = {} }: Watch): boolean {
  return Boolean(appears?.length || disappears?.length) || (below ?? above) !== undefined;
}

/** What the user should know that the watch cannot see. Throws where that means that its conditions are never met. */
export function blindSpotOf(watch: Watch, { unreadable }: Conversion, content?: SnapshotContent): string | undefined {
  if (!unreadable) {
    const isEmpty = watch.rules?.only?.length && content?.passages.length === 0;
    return isEmpty
      ? 'The watched part is empty or hidden. It counts as changed when the page shows something in it.'
      : undefined;
  }
  if (!unreadable.hasSomeText && hasTextConditions(watch)) {
    const message = `${unreadable.what} has no words or numbers to meet a condition. Remove the conditions to hear of any change.`;
    throw new Trouble('not-text', message);
  }
  return `${unreadable.what} is compared byte for byte, so any new byte is a change.`;
}
