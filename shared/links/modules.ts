import { parse } from 'es-module-lexer/minimal/js';
import { tryOrUndefined } from '../try-or-undefined.ts';
import type { LinkKind, LinkReference } from './reference.ts';

/** Any other specifier is a bare name, which only an import map gives a meaning. */
const ADDRESS = /^(?:\.{0,2}\/|https?:)/i;
const NEW_URL = /new URL\(\s*["'`]([^"'`\\$]+)["'`]\s*,\s*$/d;
const MAX_PREFIXES = 500;
const STATIC_IMPORT = -1;
const IMPORT_META = -2;

/** The prefixes of an import map with the folders that they stand for, longest first. */
export type ImportMapPrefixes = readonly (readonly [prefix: string, folder: string])[];

function quote(address: string): string {
  const specifier = /^(?:\.{0,2}\/|[a-z]+:)/i.test(address) ? address : `./${address}`;
  return specifier.replace(/["'`\\]|\$(?=\{)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

function reference(written: string, start: number, end: number, kind?: LinkKind): LinkReference {
  const bySuffix = /\.css$/.test(written) ? 'style' : /\.wasm$/.test(written) ? 'file' : 'module';
  return { written, kind: kind ?? bySuffix, start, end, quote };
}

/** Static imports, `import()` of a plain string, and `new URL('file', import.meta.url)`. */
export function moduleReferences(source: string, prefixes: ImportMapPrefixes = []): LinkReference[] {
  // A browser loads nothing from a module with a syntax error.
  const imports = tryOrUndefined(() => parse(source)[0]) ?? [];
  return imports.flatMap(({ n: name, s: start, e: end, d: form }) => {
    if (form === IMPORT_META) {
      const from = Math.max(0, start - 500);
      const match = NEW_URL.exec(source.slice(from, start));
      const [first = 0, last = 0] = match?.indices?.[1] ?? [];
      const file = match?.[1] ?? '';
      return /\.\w+$/.test(file)
        ? [reference(file, from + first, from + last, /\.m?js$/.test(file) ? 'module' : 'file')]
        : [];
    }
    const [prefix = '', folder = ''] = prefixes.find(([each]) => name?.startsWith(each)) ?? [];
    const address = folder + (name ?? '').slice(prefix.length);
    if (!ADDRESS.test(address)) return [];
    return [form === STATIC_IMPORT ? reference(address, start, end) : reference(address, start + 1, end - 1)];
  });
}

export function importMapPrefixes(json: string): ImportMapPrefixes {
  const pairs = json.replaceAll('\\/', '/').matchAll(/"([^"]{1,200}\/)"\s{0,200}:\s{0,200}"([^"]{0,2000}\/)"/g);
  return [...pairs]
    .slice(0, MAX_PREFIXES)
    .map(([, prefix = '', folder = '']) => [prefix, folder] as const)
    .filter(([prefix]) => !ADDRESS.test(prefix))
    .sort(([a], [b]) => b.length - a.length);
}

/** The files that an import map names. */
export function importMapReferences(json: string): LinkReference[] {
  return [...json.matchAll(/"((?:[^"\\]|\\.){1,2000})"(?=\s{0,200}[,}])/g)].flatMap(({ 1: raw = '', index }) => {
    const written = raw.replaceAll('\\/', '/');
    return ADDRESS.test(written) && !written.endsWith('/')
      ? [reference(written, index + 1, index + 1 + raw.length)]
      : [];
  });
}
