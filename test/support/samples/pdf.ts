/** A line of 10-point Courier, in which each letter is 6 points wide. `y` counts from the top of an A4 page. */
export const line = (text: string, x: number, y: number) =>
  `BT /F1 10 Tf ${x} ${842 - y} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET\n`;

/** A PDF with one drawing for each page. */
export function pdfOf(pages: string[], { created = '20260101', trailer = '', page = '', catalog = '' } = {}) {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>',
    `<< /CreationDate (D:${created}) >>`,
    ...pages.flatMap((drawing, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${6 + 2 * index} 0 R /Resources << /Font << /F1 3 0 R >> >> ${page} >>`,
      `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    ]),
  ];
  let file = '%PDF-1.7\n';
  const entries = objects.map((object, index) => {
    const entry = `${`${file.length}`.padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${entries.join('')}`;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R /Info 4 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

/** Sets paragraphs in lines of `width` letters. A line may break after a hyphen. Each page gets a header and a footer. */
export function typeset(paragraphs: string[], { width = 70, linesPerPage = 6, created = '20260101' } = {}) {
  const wrap = new RegExp(`\\S.{0,${width - 1}}(?:(?= )|$|(?<=-))`, 'g');
  const lines = paragraphs.flatMap((paragraph) => [...(paragraph.match(wrap) ?? []), '']).slice(0, -1);
  const count = Math.ceil(lines.length / linesPerPage);
  const pages = Array.from({ length: count }, (_, page) => {
    const body = lines
      .slice(page * linesPerPage, (page + 1) * linesPerPage)
      .map((text, row) => line(text, 60, 130 + 12 * row));
    return [
      line(`Printed ${created}, sheet ${page + 1} of ${count}`, 60, 800),
      line('Orchard Society', 60, 40),
      ...body,
    ].join('');
  });
  return pdfOf(pages, { created });
}

export const scanOf = (width: number) => pdfOf([`0 0 ${width} 9 re f`]);

const key = `<${'ab'.repeat(32)}>`;
export const LOCKED_TRAILER = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;

export const orchardRules = (fee: number) => [
  'RULES OF THE ORCHARD',
  'Members may pick fruit from the trees of the lower field on any day between sunrise and sunset, provided that they bring their own ladders and carry third-party insurance. Windfalls belong to whoever finds them first.',
  'The press is kept in the barn and may be borrowed for two days at a time. It must come back clean, dry and well-oiled, and any damage must be told to the warden before the next member takes it.',
  `A plot costs ${fee} euros a year, to be paid before the first of March. A member who leaves during the season gets nothing back.`,
];
