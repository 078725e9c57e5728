import type { Login } from '../../../shared/net/fetcher.ts';
import type { PluckResult } from '../../../shared/pluck/result.ts';
import type { StepSecrets } from '../../../shared/render/steps/step.ts';
import { announce } from '../announce.ts';
import { database, inTransaction, type Transaction } from '../database.ts';
import type { PluckRow } from '../tables/plucks.ts';

export const PLUCKS = 'plucks';

/** All that is stored of one target. */
export interface StoredTarget extends PluckRow {
  readonly result?: PluckResult;
  readonly login?: Login;
  readonly stepSecrets?: StepSecrets;
}

const STORES = ['plucks', 'pluckResults', 'pluckLogins', 'pluckStepSecrets'] as const;

const inOrder = (a: PluckRow, b: PluckRow): number => a.order - b.order;

/** In the order of the Daily page, without their results. */
export async function listPluckRows(): Promise<PluckRow[]> {
  return (await (await database()).getAll('plucks')).sort(inOrder);
}

/** In the order of the Daily page. With an id, only that one. */
export async function listPlucks(id?: string): Promise<StoredTarget[]> {
  const transaction = (await database()).transaction(STORES);
  const [rows, stored, secrets, typed] = await Promise.all([
    transaction.objectStore('plucks').getAll(id),
    transaction.objectStore('pluckResults').getAll(id),
    transaction.objectStore('pluckLogins').getAll(id),
    transaction.objectStore('pluckStepSecrets').getAll(id),
  ]);
  const results = new Map(stored.map((row) => [row.id, row.result]));
  const logins = new Map(secrets.map((row) => [row.id, row.login]));
  const stepSecrets = new Map(typed.map((row) => [row.id, { stepSecrets: row.stepSecrets }]));
  return rows
    .sort(inOrder)
    .map((row) => ({ ...row, ...stepSecrets.get(row.id), result: results.get(row.id), login: logins.get(row.id) }));
}

export async function getPluck(id: string): Promise<StoredTarget | undefined> {
  return (await listPlucks(id))[0];
}

/** Stores some and removes others, all or nothing. */
export async function putPlucks(plucks: readonly StoredTarget[], removed: readonly string[] = []): Promise<void> {
  await inTransaction(STORES, (tx) => {
    const [results, logins] = [tx.objectStore('pluckResults'), tx.objectStore('pluckLogins')];
    const typed = tx.objectStore('pluckStepSecrets');
    return Promise.all([
      ...removed.flatMap((id) => STORES.map((store) => tx.objectStore(store).delete(id))),
      ...plucks.flatMap(({ result, login, stepSecrets, ...row }) => [
        tx.objectStore('plucks').put(row),
        result ? results.put({ id: row.id, result }) : results.delete(row.id),
        login ? logins.put({ id: row.id, login }) : logins.delete(row.id),
        stepSecrets ? typed.put({ id: row.id, stepSecrets }) : typed.delete(row.id),
      ]),
    ]);
  });
  announce(PLUCKS);
}

/** Changes rows as they are now, so that a check and an edit do not undo each other. No change leaves a row alone. */
export async function changePlucks(
  ids: readonly string[],
  change: (row: PluckRow, index: number) => Partial<StoredTarget> | undefined,
  announceChange: () => void = () => announce(PLUCKS),
): Promise<void> {
  async function changeOne(transaction: Transaction, id: string, index: number): Promise<void> {
    const row = await transaction.objectStore('plucks').get(id);
    const changes = row && change(row, index);
    if (!row || !changes) return;
    const { result, login, stepSecrets, ...rest } = changes;
    const logins = transaction.objectStore('pluckLogins');
    const results = transaction.objectStore('pluckResults');
    // Another user gets another page, so the items so far are not theirs.
    const isOtherUser = 'login' in changes && login?.user !== (await logins.get(id))?.login.user;
    await Promise.all([
      transaction.objectStore('plucks').put({ ...row, ...rest, ...(isOtherUser && { dueAt: 0 }) }),
      isOtherUser ? results.delete(id) : result && results.put({ id, result }),
      'login' in changes && (login ? logins.put({ id, login }) : logins.delete(id)),
    ]);
  }
  await inTransaction(STORES, (tx) => Promise.all(ids.map((id, index) => changeOne(tx, id, index))));
  announceChange();
}

export function dueAfter(time: number, intervalMs: number): number | undefined {
  return intervalMs > 0 ? time + intervalMs : undefined;
}
