import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { hashOf, mixHash } from './hash.ts';
import { cutOffTrouble, readStored, validated, writeStored } from './stored-format.ts';
import { Trouble } from './trouble.ts';
import { tryOrUndefined } from './try-or-undefined.ts';

/** A row, with the name of its table. */
export type BackupRow = readonly [table: string, row: unknown];

const FORMAT = { name: 'sitewake-backup', version: 1, schema: v.object({ madeAt: v.number() }) };
const BYTES = '$base64';
const lineSchema = v.union([v.strictTuple([v.string(), v.unknown()]), v.strictObject({ checksum: v.number() })]);

/** JSON Lines, since a whole backup may be longer than a string can be: a header, the rows, and their checksum. */
export async function* writeBackup(rows: AsyncIterable<BackupRow>, madeAt: number): AsyncIterable<string> {
  yield writeStored(FORMAT, { madeAt });
  let checksum = 0;
  for await (const row of rows) {
    const line = JSON.stringify(row, (_key, value) =>
      value instanceof Uint8Array ? { [BYTES]: toBase64(value) } : value,
    );
    checksum = mixHash(checksum, hashOf(line));
    yield `${line}\n`;
  }
  yield `${JSON.stringify({ checksum })}\n`;
}

/** All the rows, or a Trouble. `source` names the file in messages. */
export async function readBackup(
  text: AsyncIterable<string> | Iterable<string>,
  source: string,
): Promise<{ madeAt: number; rows: BackupRow[] }> {
  const rows: BackupRow[] = [];
  let madeAt: number | undefined;
  let checksum = 0;
  let isLineBroken = false;
  for await (const line of linesIn(text)) {
    // A broken line that is the last one is where the file was cut.
    if (isLineBroken)
      throw new Trouble('invalid', `${source} is damaged in line ${rows.length + 2}: it cannot be read.`);
    if (madeAt === undefined) {
      madeAt = readStored(FORMAT, line, source).madeAt;
      continue;
    }
    const parsed = tryOrUndefined(() => JSON.parse(line, reviveBytes));
    isLineBroken = parsed === undefined;
    if (isLineBroken) continue;
    const entry = validated(lineSchema, parsed, `${source} is damaged in line ${rows.length + 2}`);
    if (!Array.isArray(entry)) {
      if (entry.checksum === checksum) return { madeAt, rows };
      throw new Trouble('invalid', `${source} is damaged: its content does not match its checksum.`);
    }
    checksum = mixHash(checksum, hashOf(line));
    rows.push(entry);
  }
  throw madeAt === undefined ? new Trouble('invalid', `${source} is empty.`) : cutOffTrouble(source);
}

function reviveBytes(_key: string, value: Record<string, unknown> | null): unknown {
  return typeof value?.[BYTES] === 'string' ? fromBase64(value[BYTES]) : value;
}

async function* linesIn(text: AsyncIterable<string> | Iterable<string>): AsyncIterable<string> {
  let unfinished = '';
  for await (const chunk of text) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines.map((line) => line.trim()).filter(Boolean);
  }
  if (unfinished.trim()) yield unfinished.trim();
}
