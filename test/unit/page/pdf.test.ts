import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { extractPdfText } from '../../../shared/formats/pdf/extract.ts';
import { quoted } from '../../support/compare.ts';
import { LOCKED_TRAILER, line, orchardRules, pdfOf, scanOf, typeset } from '../../support/samples/pdf.ts';

// The worker is a built file, which the tests of the command and the browsers cover.
vi.mock('#pdf-worker', () => ({ readPdfInWorker: (bytes) => extractPdfText(new Uint8Array(bytes)) }));

const compare = (before: Uint8Array, after: Uint8Array, contentType = 'application/pdf') =>
  compareSnapshots({ bytes: before, contentType, url: '' }, { bytes: after, contentType, url: '' });
const textsOf = async (bytes: Uint8Array) =>
  (await extractPdfText(new Uint8Array(bytes))).paragraphs.map(({ text }) => text);

test('other line and page breaks, footers and creation dates are no change', () => {
  const layout = fc.record({ width: fc.integer({ min: 30, max: 80 }), linesPerPage: fc.integer({ min: 4, max: 30 }) });
  return fc.assert(
    fc.asyncProperty(layout, layout, async (one, other) => {
      expect(quoted(await compare(typeset(orchardRules(18), one), typeset(orchardRules(18), other)))).toBe('');
    }),
    { numRuns: 30 },
  );
});

test.for(['application/pdf', 'text/html', ''])('a change is told with its page, under the type "%s"', async (type) => {
  const after = typeset(orchardRules(21), { width: 50, created: '20270202' });
  const comparison = await compare(typeset(orchardRules(18)), after, type);
  expect(summarize(comparison)).toMatch(/^Page 3: A plot costs 18 euros.* → .*21 euros[^(]*$/);
});

test('columns are read one after the other, and a title that is drawn last comes first', async () => {
  const column = (x: number, ...texts: string[]) => texts.map((text, row) => line(text, x, 200 + 12 * row)).join('');
  const page =
    column(60, 'Apples are picked in the', 'autumn, and are then kept') +
    column(320, 'in the cool of the barn un-', 'til spring.') +
    line('The Year', 60, 150);
  expect(await textsOf(pdfOf([page]))).toEqual([
    'The Year',
    'Apples are picked in the autumn, and are then kept in the cool of the barn un\u00adtil spring.',
  ]);
});

test('rows of figures at the foot of each page are no footer', async () => {
  const page = (first: number) =>
    [0, 1, 2]
      .map((row) => line('Crates sold', 60, 770 + 12 * row) + line(`${first + 7 * row}`, 400, 770 + 12 * row))
      .join('');
  expect(quoted(await compare(pdfOf([page(10), page(50)]), pdfOf([page(10), page(60)])))).toContain('Crates sold 74');
});

test('what is typed into a form counts', async () => {
  const form = (name: string) =>
    pdfOf([line('Warden:', 60, 200)], {
      page: `/Annots [<< /Subtype /Widget /FT /Tx /T (w) /V (${name}) /Rect [120 640 300 655] >>]`,
    });
  expect(quoted(await compare(form('Ann'), form('Bob')))).toBe('Warden: Ann\nWarden: Bob');
});

const coverOf = (catalog: string) => pdfOf([line('Open this in another viewer.', 60, 200)], { catalog });

test.for([
  ['A scan or PDF without text', scanOf],
  ['A PDF with unreadable parts', (n: number) => pdfOf([line('Cover', 60, 200), '', `0 0 ${n} 9 re f`])],
  ['A PDF with unreadable parts', (n: number) => coverOf(`/Collection << /D (${n}.pdf) >>`)],
  ['A PDF with unreadable parts', (n: number) => coverOf(`/AcroForm << /Fields [] /XFA [(${n}) 6 0 R] >>`)],
  ['A PDF locked by a password', (n: number) => pdfOf([line(`${n}`, 60, 200)], { trailer: LOCKED_TRAILER })],
  ['A damaged PDF', (n: number) => Buffer.from(`%PDF-1.7 ${n}`)],
  ['A PDF too long to read', (n: number) => pdfOf(Array(2001).fill(`${n} w`))],
] as const)('%s says so, and is compared by its bytes', async ([notice, make]) => {
  expect(summarize(await compare(make(1), make(2)))).toMatch(new RegExp(`^${notice}, checksum \\w+ → `));
});
