import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as v from 'valibot';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { readStored, writeStored } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { unlessEmpty } from '../../../shared/unless-empty.ts';
import { type DatedReading, datedReadingSchema, withReading } from '../../../shared/watch/price/reading-history.ts';
import { type WatchState, watchStateSchema } from '../../../shared/watch/state.ts';
import { ifMissing } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';

const headSchema = v.object({
  state: watchStateSchema,
  /** The user name with which the baseline was fetched. */
  user: v.optional(v.string()),
  baseline: v.optional(v.object({ url: v.string(), contentType: v.string() })),
  /** The history of a watched number. */
  readings: v.optional(v.array(datedReadingSchema)),
});
type Head = v.InferOutput<typeof headSchema>;
const FORMAT = { name: 'sitewake-watch', version: 1, schema: headSchema };

/** One watch's state and baseline. They share a file, a line of JSON and then gzip, so that they change together. */
export interface WatchRecord {
  readonly state: WatchState;
  readonly user?: string;
  readonly readings: readonly DatedReading[];
  baseline(): Promise<Snapshot | undefined>;
  /** Without a snapshot, the baseline stays. The state's reading joins the history. */
  save(state: WatchState, user: string | undefined, snapshot?: Snapshot): Promise<void>;
}

export function openRecord(file: string): WatchRecord {
  const content = readIfThere(file);
  const split = content.indexOf('\n') + 1;
  const head: Head = content.length > 0 ? readStored(FORMAT, content.toString('utf8', 0, split), file) : { state: {} };
  const packed = content.subarray(split);
  return {
    state: head.state,
    user: head.user,
    readings: head.readings ?? [],
    async baseline(): Promise<Snapshot | undefined> {
      try {
        return head.baseline && { ...head.baseline, bytes: gunzipSync(packed) };
      } catch (cause) {
        throw new Trouble('wrong-format', `${file} is damaged.`, { cause });
      }
    },
    save(state, user, snapshot): Promise<void> {
      const baseline = snapshot ? { url: snapshot.url, contentType: snapshot.contentType } : head.baseline;
      const body = snapshot ? gzipSync(snapshot.bytes, { level: 1 }) : packed;
      const history = withReading(head.readings ?? [], state.reading, state.checkedAt ?? 0);
      const readings = unlessEmpty(history);
      const whole = Buffer.concat([Buffer.from(writeStored(FORMAT, { state, user, baseline, readings })), body]);
      // A first copy that a power cut leaves empty is simply fetched again.
      return writeAtomically(file, whole, { secret: true, durable: head.baseline !== undefined });
    },
  };
}

/** Not asynchronous, as that costs several times as much for a small file. */
function readIfThere(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    return ifMissing(error) ?? Buffer.alloc(0);
  }
}
