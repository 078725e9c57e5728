import * as v from 'valibot';
import { HOUR, MINUTE } from '../../../shared/text/duration.ts';
import { type StoredSetting, setting } from '../../storage/setting.ts';

export const DEFAULT_INTERVAL_MS: number = HOUR;
const VISIT_GAP_MS = 30 * MINUTE;

const templateSchema = v.object({ file: v.string(), text: v.string(), shown: v.boolean() });
export type DailyTemplate = v.InferOutput<typeof templateSchema>;

/** `shown` puts it in the place of the built-in page. */
export const dailyTemplate: StoredSetting<DailyTemplate> = setting('dailyTemplate', templateSchema, {
  file: 'template.html',
  text: '',
  shown: false,
});

const dailyVisit = setting('dailyVisit', v.object({ since: v.number(), last: v.number() }), { since: 0, last: 0 });

/** Notes that someone is at the page, and gives the time after which items are new. A reload is no new visit. */
export async function visitDaily(): Promise<number> {
  const { since, last } = await dailyVisit.get();
  const now = Date.now();
  const visit = { since: now - last > VISIT_GAP_MS ? last : since, last: now };
  if (!document.hidden) await dailyVisit.set(visit);
  return visit.since;
}

export function markAllRead(): Promise<void> {
  return dailyVisit.set({ since: Date.now(), last: Date.now() });
}
