/** `example.org/news`, for a watch that was given no name. */
export function defaultName(url: string): string {
  return url.replace(/^https?:\/\/(?:www\.)?|\/$/g, '');
}

/** Without the fields that are undefined, or an empty list or object. */
export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const kept: Partial<Fields> = {};
  for (const name in fields) {
    const value = fields[name];
    if (typeof value === 'object' ? value && Object.keys(value).length > 0 : value !== undefined) kept[name] = value;
  }
  return kept as Fields;
}
