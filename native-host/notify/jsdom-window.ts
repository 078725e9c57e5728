import type { WindowLike } from 'dompurify';

let opened: Promise<WindowLike> | undefined;

/** A window for the sanitiser. jsdom is slow to load, so this is the only place that asks for it. */
export function jsdomWindow(): Promise<WindowLike> {
  opened ??= import('jsdom').then(({ JSDOM, VirtualConsole }) => {
    // Without a console of its own, jsdom prints every style sheet that it cannot parse.
    return new JSDOM('', { virtualConsole: new VirtualConsole() }).window;
  });
  return opened;
}
