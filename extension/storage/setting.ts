import * as v from 'valibot';
import { announce } from './announce.ts';
import { database, inTransaction } from './database.ts';

export interface StoredSetting<Value> {
  get(): Promise<Value>;
  set(value: Value): Promise<void>;
}

/** One stored preference. Its topic is `settings`. */
export function setting<Value>(
  name: string,
  schema: v.GenericSchema<unknown, Value>,
  initial: Value,
): StoredSetting<Value> {
  return {
    async get(): Promise<Value> {
      const stored = v.safeParse(schema, (await (await database()).get('settings', name))?.value);
      return stored.success ? stored.output : initial;
    },
    async set(value): Promise<void> {
      await inTransaction(['settings'], (tx) => tx.objectStore('settings').put({ name, value }));
      announce('settings');
    },
  };
}
