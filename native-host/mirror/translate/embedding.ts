import { decodePage } from '../../../shared/html/decode.ts';
import type { Link, PageLinks } from '../../../shared/links/find-links.ts';
import { LOADER_TAG } from './module-loader.ts';

/**
 * From disk, a browser will not load the drawing of a `<use>` or the image of a CSS mask, so these move into the
 * document. The link stays beside each, which lets an update take them out again and put in newer ones.
 */
export type ReadLinkedFile = (address: string) => { readonly bytes: Uint8Array; readonly type: string } | undefined;

const MAX_MASK_BYTES = 256 * 1024;
const USE = /(<use\s[^<>]{0,500}?\bhref=)(["'])([^"'#<>]+)#([\w.:-]+)\2/gi;
const EMBEDDED_USE = /(["'])#sitewake-[\w.:-]+\1 data-sitewake-use=/g;
const SPRITES = /<div data-sitewake-sprites .*?<!--\/sitewake-sprites--><\/div>/gs;
const MASK = /(mask(?:-image)?\s{0,9}:[^;{}]{0,200}?)(url\(\s*["']?([^"'()\s#*]+)["']?\s*\))/gi;
const EMBEDDED_MASK = /url\(data:[\w/+.-]+;base64,[\w+/=]*\)\/\*sitewake (url\([^()]*\))\*\//g;
const SCRIPTED = /<script|<foreignObject|\son\w+\s*=/i;

export function needsEmbedding(page: PageLinks): boolean {
  return page.links.some((link) => link.kind === 'image' && (isUse(page, link) || isMask(page, link)));
}

export function isUse({ syntax, source }: PageLinks, { fragment, reference: { tagAt } }: Link): boolean {
  return syntax === 'html' && fragment !== '' && tagAt !== undefined && /^<use\s/i.test(source.slice(tagAt, tagAt + 5));
}

function isMask({ source }: PageLinks, { reference: { tagAt, start } }: Link): boolean {
  return tagAt === undefined && /mask(?:-image)?\s*:[^;{}]*$/i.test(source.slice(Math.max(0, start - 200), start));
}

/** `document` has its links translated already. */
export function embed(document: Uint8Array, isPage: boolean, fileAt: ReadLinkedFile): Buffer {
  const wanted = new Map<string, Set<string>>();
  const svgSources = new Map<string, string | undefined>();
  const source = Buffer.from(document)
    .toString('latin1')
    .replace(MASK, (whole, before: string, url: string, address: string) => {
      const file = fileAt(address);
      if (!file || file.bytes.length > MAX_MASK_BYTES || !/^image\/[\w+.-]+$/.test(file.type)) return whole;
      return `${before}url(data:${file.type};base64,${Buffer.from(file.bytes).toString('base64')})/*sitewake ${url}*/`;
    })
    .replace(USE, (whole, before: string, quote: string, address: string, id: string) => {
      if (!svgSources.has(address)) svgSources.set(address, isPage ? svgSourceOf(fileAt(address)) : undefined);
      if (!svgSources.get(address)) return whole;
      wanted.set(address, (wanted.get(address) ?? new Set<string>()).add(id));
      const prefix = prefixOf([...wanted.keys()].indexOf(address));
      return `${before}${quote}#${prefix}${id}${quote} data-sitewake-use=${quote}${address}#${id}${quote}`;
    });
  const sprites = [...wanted].map(([address, ids], index) =>
    spriteOf(svgSources.get(address) ?? '', ids, prefixOf(index)),
  );
  const hidden = 'aria-hidden="true" style="position:absolute;width:0;height:0;overflow:hidden"';
  const block =
    sprites.length > 0 ? `<div data-sitewake-sprites ${hidden}>${sprites.join('')}<!--/sitewake-sprites--></div>` : '';
  return Buffer.from(source + block, 'latin1');
}

export function withoutEmbedded(saved: Buffer): Buffer {
  if (!saved.includes('sitewake')) return saved;
  const source = saved
    .toString('latin1')
    .replace(LOADER_TAG, '')
    .replace(SPRITES, '')
    .replace(EMBEDDED_USE, '')
    .replace(EMBEDDED_MASK, '$1');
  return Buffer.from(source, 'latin1');
}

const prefixOf = (index: number): string => `sitewake-${index}-`;

/** An SVG with scripts is left out: they do not run through `<use>`, but would inside the page. */
function svgSourceOf(file: ReturnType<ReadLinkedFile>): string | undefined {
  const text = file?.type === 'image/svg+xml' ? decodePage(file.bytes).text : '';
  return text.includes('<svg') && !SCRIPTED.test(text) ? text.slice(text.indexOf('<svg')) : undefined;
}

/** Without the symbols that nothing uses, and with ids that cannot clash with the page's. */
function spriteOf(svg: string, ids: ReadonlySet<string>, prefix: string): string {
  const inner = new Set([...svg.matchAll(/(?:href=["']|url\(["']?)#([\w.:-]+)/g)].map(([, id]) => id));
  return svg
    .split(/(?=<symbol\s)|(?<=<\/symbol>)/)
    .filter((piece) => {
      const own =
        piece.startsWith('<symbol') && piece.endsWith('</symbol>') ? [...piece.matchAll(/\sid=["']([^"']*)/g)] : [];
      return own.length === 0 || own.some(([, id = '']) => ids.has(id) || inner.has(id));
    })
    .join('')
    .replace(/\sid=["']|(?:href=["']|url\(["']?)#/g, `$&${prefix}`)
    .replace(/[^\0-\x7f]/gu, (character) => `&#${character.codePointAt(0)};`);
}
