import { readSnapshot, visibleText } from '../../diff/read/content.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { numbersIn } from '../../text/numbers.ts';
import { rulesOf } from '../ignore-words.ts';
import type { NumberSettings, Reading } from './reading.ts';

/** What a watch with these settings reads in a snapshot. With `{ track: 'price' }` that is the product's price. */
export async function findReading(snapshot: Snapshot, settings: NumberSettings): Promise<Reading | undefined> {
  const numbers = numbersIn(visibleText(await readSnapshot(snapshot, rulesOf(settings))));
  const number = numbers.find(({ isPrice }) => isPrice) ?? (settings.track ? undefined : numbers[0]);
  return number && { value: number.readings[0] };
}
