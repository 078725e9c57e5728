// Checks against other people's data, which lies beside the project and never enters it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decodePage } from '../shared/html/decode.ts';
import { setsBelowThreshold } from './check-accuracy.ts';

const [shared] = process.argv.slice(2);
const short = setsBelowThreshold(shared);
if (short.length > 0) console.error(`Below the threshold: ${short.join(', ')}`);

const tally = { right: 0, wrong: 0 };
for (const file of ['tests1.dat', 'tests2.dat', 'test-yahoo-jp.dat']) {
  const cases = readFileSync(join(shared, 'cases/html5lib-encoding', file), 'latin1');
  for (const [, data, expected] of cases.matchAll(/^#data\n(.*?)\n#encoding\n(\S+)/gms)) {
    // The cases expect windows-1252 of a page that declares nothing, which holds here once a byte is not UTF-8.
    const { encoding } = decodePage(Buffer.from(`${data}\xff`, 'latin1'));
    const isRight = normalizeEncoding(encoding) === normalizeEncoding(expected);
    tally[isRight ? 'right' : 'wrong']++;
  }
}
console.log(`html5lib encodings: ${tally.right} right, ${tally.wrong} wrong`);
process.exitCode = short.length === 0 && tally.right > 0 && tally.wrong === 0 ? 0 : 1;
