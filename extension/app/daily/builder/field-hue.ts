const HUES = ['14 150 200', '230 140 20', '150 95 230', '30 165 95', '225 70 140', '130 140 30'];

/** A field's colour in the page, the source, the regex and the table, as the inside of `rgb()`. */
export function fieldHue(fields: readonly string[], name: string): string {
  // The usual two keep their colours as other fields come and go.
  const order = ['title', 'url', ...fields.filter((field) => field !== 'title' && field !== 'url')];
  return HUES[Math.max(0, order.indexOf(name)) % HUES.length] ?? '';
}
