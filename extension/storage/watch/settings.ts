import * as v from 'valibot';
import { DEFAULT_CAP } from '../../../shared/watch/history.ts';
import { setting } from '../setting.ts';

export const historyCap = setting('history-cap', v.object({ versions: v.number(), bytes: v.number() }), DEFAULT_CAP);
export const liveHighlights = setting('live-highlights', v.boolean(), true);
export const changeNotifications = setting('change-notifications', v.boolean(), true);
export const showRemoved = setting('show-removed', v.boolean(), true);
export const welcomed = setting('welcomed', v.boolean(), false);
