import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBackup, writeBackup } from '../../../shared/backup-format.ts';

const row = fc.record(
  { id: fc.string({ unit: 'binary' }), at: fc.nat(), gzip: fc.uint8Array() },
  { noNullPrototype: true },
);
const rows = fc.array(fc.tuple(fc.string(), row), { minLength: 1 });

async function written(all) {
  let text = '';
  for await (const line of writeBackup(all, 7)) text += line;
  return text;
}

test('a backup reads back as written, in any chunks and with either line ending', async () => {
  await fc.assert(
    fc.asyncProperty(rows, fc.nat(300), fc.constantFrom('\n', '\r\n'), async (all, cut, ending) => {
      const text = (await written(all)).replaceAll('\n', ending);
      expect(await readBackup([text.slice(0, cut), text.slice(cut)], 'b')).toEqual({ madeAt: 7, rows: all });
    }),
  );
});

test('a backup that is cut off anywhere is refused, and says so', async () => {
  await fc.assert(
    fc.asyncProperty(rows, fc.nat(), async (all, cut) => {
      const text = await written(all);
      await expect(readBackup([text.slice(0, 1 + (cut % (text.length - 2)))], 'b')).rejects.toThrow(
        /^b is cut off before its end/,
      );
    }),
  );
});

test('a backup with a broken line in its middle is damaged, and an empty one is empty', async () => {
  const text = await written([['stashes', { id: 'a' }]]);
  await expect(readBackup([text.replace('"a"}]', '')], 'b')).rejects.toThrow('b is damaged in line 2');
  await expect(readBackup([''], 'b')).rejects.toThrow('b is empty.');
});
