/** A value that differs between versions in nine records of ten. */
const value = (id: number, version: number) => ((id + 1) * 7919 * (id % 10 === 0 ? 1 : version)).toString(36);

function repeated(bytes: number, record: (id: number) => string) {
  const records: string[] = [];
  for (let size = 0; size < bytes; size += records.at(-1).length + 1) records.push(record(records.length));
  return records;
}

/** Pages of about `bytes` whose versions, from 1 on, have little in common. */
export const LARGE_PAGES = {
  JSON: {
    type: 'application/json',
    extension: 'json',
    make: (bytes: number, version: number) =>
      `[${repeated(bytes, (id) => JSON.stringify({ id, v: (id * 7) % 9, n: value(id, version) })).join(',')}]`,
  },
  'a table': {
    type: 'text/html',
    extension: 'html',
    make: (bytes: number, version: number) =>
      `<h1>Stock</h1><table>${repeated(bytes, (id) => `<tr><td>${id}</td><td>${value(id, version)}</td><td>${id % 9}</td></tr>`).join('\n')}</table>`,
  },
  'short lines': {
    type: 'text/plain',
    extension: 'txt',
    make: (bytes: number, version: number) => repeated(bytes, (id) => value(id, version)).join('\n'),
  },
  'one line': {
    type: 'text/plain',
    extension: 'txt',
    make: (bytes: number, version: number) => repeated(bytes, (id) => value(id, version)).join(' '),
  },
};
