import { HAND_OVER_STORE, isScheduleOn } from '../../schedule/files.ts';
import { readStatus } from '../../schedule/status.ts';
import { turnOff, turnOn } from '../../schedule/switch.ts';
import { tryDueWatches } from '../../schedule/watch-round.ts';
import { collect, entryOf, put } from '../../watch/hand-over/browser-calls.ts';
import { placeOf, readRecords } from '../../watch/hand-over/record.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'schedule'> = {
  'schedule.status': readStatus,
  'schedule.on': () => turnOn(),
  'schedule.off': async () => void (await turnOff()),
  'schedule.list': async ({ installation }) => {
    const isOn = isScheduleOn();
    const { records } = await readRecords(HAND_OVER_STORE, installation);
    return { isOn, entries: records.map(({ record }) => entryOf(record)) };
  },
  'schedule.collect': async ({ installation, id, after }) => ({
    ...(await collect(HAND_OVER_STORE, placeOf(installation, id), after)),
    isOn: isScheduleOn(),
  }),
  'schedule.put': ({ installation, ...request }) =>
    put(HAND_OVER_STORE, placeOf(installation, request.id), request, isScheduleOn),
  'schedule.try': (_, { signal }) =>
    tryDueWatches(HAND_OVER_STORE, { signal, emit: () => undefined, confirm: async () => false }),
};
