import { type Comparison, compareConverted } from '../../diff/compare.ts';
import type { Rules } from '../../diff/rules.ts';
import type { ConvertedSnapshot } from '../../formats/convert.ts';
import { generatedPage } from '../../formats/format.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { withoutLogin } from '../../net/address.ts';
import { escapeHtml } from '../../text/escape.ts';
import { Trouble } from '../../trouble.ts';
import { findReading } from './find-reading.ts';
import { describeMovement, formatReading, isSameReading, type Movement, type Reading } from './reading.ts';

/** Compares two pages that hold only the readings, since nothing else on the real ones counts. */
export function compareReadings(movement: Movement, name: string, url: string): Comparison {
  const title = url ? `<a href="${escapeHtml(withoutLogin(url))}">${escapeHtml(name)}</a>` : escapeHtml(name);
  const page = (reading: Reading): ConvertedSnapshot => ({
    ...generatedPage(`<h1>${title}</h1><p>${escapeHtml(formatReading(reading))}</p>`, name),
    url,
  });
  return { ...compareConverted(page(movement.before), page(movement.after)), summary: describeMovement(movement) };
}

/** `diff --track price`. Each file comes with its name, for the message if it has no price. */
export async function comparePrices(
  older: [string, Snapshot],
  newer: [string, Snapshot],
  rules: Rules,
): Promise<{ comparison: Comparison; movement: Movement }> {
  async function read([name, snapshot]: [string, Snapshot]): Promise<Reading> {
    const reading = await findReading(snapshot, { track: 'price', rules });
    if (reading && (reading.value !== undefined || reading.availability === 'out-of-stock')) return reading;
    throw new Trouble('no-number', `No price was found in ${name}. Name the part that shows it with --only.`);
  }
  const movement = { before: await read(older), after: await read(newer) };
  const { url } = newer[1];
  const comparison = isSameReading(movement.before, movement.after)
    ? { ...compareReadings({ ...movement, before: movement.after }, 'Price', url), summary: undefined }
    : compareReadings(movement, 'Price', url);
  return { comparison, movement };
}
