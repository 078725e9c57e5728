/** A spreadsheet runs a cell that starts like a formula, so all but plain numbers get the apostrophe that marks text. */
export function defuseFormula(text: string): string {
  return /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) && !/^[+-]?\d+(?:[.,]\d+)*%?$/.test(text) ? `'${text}` : text;
}

/** Semicolons and tabs are quoted too, since some spreadsheets split there. */
export function csvCell(text: string): string {
  const safe = defuseFormula(text);
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** RFC 4180, with the byte-order mark by which Excel knows UTF-8. */
export function writeCsv(rows: readonly (readonly string[])[]): string {
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('')}`;
}
