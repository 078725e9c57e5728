import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';

export interface ScreenProps {
  /** The parts of the route after the screen's name. */
  readonly path: readonly string[];
}

function readRoute(): string[] {
  return location.hash.slice(2).split('/').filter(Boolean).map(decodeURIComponent);
}

export const route = signal(readRoute());
let previous: readonly string[] = [];
addEventListener('hashchange', () => {
  previous = route.value;
  route.value = readRoute();
});

export function hrefTo(...parts: readonly (string | number)[]): string {
  return `#/${parts.map(encodeURIComponent).join('/')}`;
}

export function goTo(...parts: readonly (string | number)[]): void {
  location.hash = hrefTo(...parts);
}

/** Once a list is `shown`, the focus and the view go to the link by which the user left it. */
export function useFocusOnReturn(shown: boolean): void {
  useLayoutEffect(() => {
    const link = `main li a[href$="${hrefTo(...previous.slice(0, 2))}"]`;
    if (shown && document.activeElement?.matches('body, main')) document.querySelector<HTMLElement>(link)?.focus();
  }, [shown]);
}
