import * as v from 'valibot';
import { type OutboxMessage, outboxMessageSchema } from '../../../shared/delivery/message.ts';
import { versionSchema, volatileBlockSchema } from '../../../shared/watch/history.ts';
import { watchStateSchema } from '../../../shared/watch/state.ts';
import { secretsSchema, watchSchema } from '../../../shared/watch/watch.ts';
import type { TableDefinition } from '../schema.ts';

const id = v.string();

const watchRow = v.object({
  id,
  watch: watchSchema,
  state: watchStateSchema,
  /** The page is now read in another way, so the next copy is not compared with the last. */
  startsOver: v.optional(v.boolean()),
  /** Its picks and ignored blocks have been looked for in a good copy. Release 0.1.0 did not do that. */
  hasTraits: v.optional(v.boolean()),
  /** Where the address leads after redirects, which is where the user's tab ends up too. */
  landsAt: v.optional(v.string()),
  /** Derived for the indexes: the name in lower case, and the next check, which a paused watch lacks. */
  order: v.string(),
  dueAt: v.optional(v.number()),
});

const historyRow = v.object({
  id,
  versions: v.array(versionSchema),
  readAt: v.number(),
  restless: v.optional(v.array(volatileBlockSchema)),
  /** The size of the copy from the user's last visit. */
  visitSize: v.optional(v.number()),
  /** For the indexes: the time of the last change, and the same while it is unread. */
  changedAt: v.optional(v.number()),
  unreadAt: v.optional(v.number()),
});

const snapshotRow = v.object({
  id,
  at: v.number(),
  gzip: v.instance(Uint8Array),
  contentType: v.string(),
  url: v.pipe(v.string(), v.url()),
});

const secretsRow = v.object({ id, secrets: secretsSchema });
const outboxRow = v.object({ ...outboxMessageSchema.entries, watchId: id });
/** A deleted watch, whose snapshots stay for as long as Undo is offered. */
const binRow = v.object({ id, dueAt: v.number() });

export type WatchRow = v.InferOutput<typeof watchRow>;
/** A restored row lacks these. Backups hold no style sheets, and a digest only saves time. */
export type HistoryRow = v.InferOutput<typeof historyRow> & {
  /** The size of the style sheets that its versions use. */
  readonly sheetBytes?: number;
  /** The last version whose style sheets have been fetched. */
  readonly styledAt?: number;
  /** Tells whether a page is the same as the version of that time, without loading the version. */
  readonly digest?: { readonly at: number; readonly value: string };
};
export type SnapshotRow = v.InferOutput<typeof snapshotRow>;

declare module '../schema.ts' {
  interface Schema {
    watches: { key: string; value: WatchRow; indexes: { url: string; landsAt: string; order: string; dueAt: number } };
    watchSecrets: { key: string; value: v.InferOutput<typeof secretsRow> };
    histories: { key: string; value: HistoryRow; indexes: { changedAt: number; unreadAt: number } };
    snapshots: { key: [string, number]; value: SnapshotRow };
    outbox: { key: string; value: OutboxMessage & { watchId: string }; indexes: { dueAt: number; watchId: string } };
    watchBin: { key: string; value: v.InferOutput<typeof binRow>; indexes: { dueAt: number } };
  }
}

const dueAt = 'dueAt';

export const tables: readonly TableDefinition[] = [
  {
    name: 'watches',
    keyPath: 'id',
    indexes: { url: 'watch.url', landsAt: 'landsAt', order: 'order', dueAt },
    holds: 'lists',
    row: watchRow,
  },
  { name: 'watchSecrets', keyPath: 'id', holds: 'secrets', row: secretsRow },
  {
    name: 'histories',
    keyPath: 'id',
    indexes: { changedAt: 'changedAt', unreadAt: 'unreadAt' },
    holds: 'pages',
    row: historyRow,
  },
  { name: 'snapshots', keyPath: ['id', 'at'], holds: 'pages', row: snapshotRow },
  // Messages hold the addresses of webhooks.
  { name: 'outbox', keyPath: 'id', indexes: { dueAt, watchId: 'watchId' }, holds: 'secrets', row: outboxRow },
  { name: 'watchBin', keyPath: 'id', indexes: { dueAt }, holds: 'pages', row: binRow },
];
