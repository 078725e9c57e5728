import { useCallback } from 'preact/hooks';

const CONTROLS = ':is(a[href], button, input, select, textarea, summary):not(:disabled)';
const USES_ARROWS = 'select, textarea, input:not([type=checkbox])';
const PAGE_ROWS = 10;

interface RowOptions {
  /** The selector of elements that hold several rows. The other two arrow keys move between them. */
  readonly group?: string;
  /** The rows stand side by side. */
  readonly across?: boolean;
}

/**
 * The `ref` for a long list, of which Tab then visits one row. The arrows, Home, End and the page keys go to the others.
 * `row` is their selector.
 */
export function useRowNavigation(
  row: string,
  options: RowOptions = {},
): (list: HTMLElement | null) => (() => void) | undefined {
  return useCallback((list) => (list ? attachRowNavigation(list, row, options) : undefined), []);
}

/** A dialog that a row has opened is no part of it. */
function controlsOf(row: Element | undefined): HTMLElement[] {
  if (row?.matches(CONTROLS)) return [row as HTMLElement];
  return [...(row?.querySelectorAll<HTMLElement>(`${CONTROLS}:not(:scope dialog *)`) ?? [])];
}

function attachRowNavigation(list: HTMLElement, selector: string, { group, across }: RowOptions): () => void {
  const isUsable = (row: Element): boolean => row.matches(CONTROLS) || row.querySelector(CONTROLS) !== null;
  let current: Element | undefined;
  let byKeyboard: HTMLElement | undefined;
  let known: Element[] = [];

  function setTabIndex(row: Element | undefined): void {
    const tabIndex = row === current ? 0 : -1;
    for (const control of controlsOf(row)) if (control.tabIndex !== tabIndex) control.tabIndex = tabIndex;
  }

  function refreshRows(): void {
    const rows = [...list.querySelectorAll(selector)].filter(isUsable);
    // When the current row is removed, the row now in its place becomes current.
    if (current && !rows.includes(current)) current = rows[known.indexOf(current)] ?? rows.at(-1);
    const chosen = list.matches(':focus-within') ? undefined : rows.find((row) => row.matches('[aria-current]'));
    current = chosen ?? current ?? rows[0];
    const hasMoved = current && rows.length === known.length && rows.indexOf(current) !== known.indexOf(current);
    if (hasMoved && byKeyboard) {
      // At once, or the next of several quick keys would go nowhere.
      if (document.activeElement === document.body) byKeyboard.focus();
      if (document.activeElement === byKeyboard) current?.scrollIntoView({ block: 'nearest' });
    }
    known = rows;
    for (const row of rows) setTabIndex(row);
  }

  function onFocus({ target }: FocusEvent): void {
    const before = current;
    byKeyboard = (target as Element).matches(':focus-visible') ? (target as HTMLElement) : undefined;
    current = (target as Element).closest(selector) ?? current;
    for (const row of [before, current]) setTabIndex(row);
  }

  function rowFor(key: string, from: Element): Element | undefined {
    const [along, aside] = [
      ['ArrowUp', 'ArrowDown'],
      ['ArrowLeft', 'ArrowRight'],
    ];
    const [[back = '', on = ''], sideways] = across ? [aside, along] : [along, aside];
    const rows = known;
    if (group && sideways.includes(key)) {
      const firsts = rows.filter((row, place) => row.closest(group) !== rows[place - 1]?.closest(group));
      const own = firsts.findIndex((row) => row.closest(group) === from.closest(group));
      return firsts[own + (key === sideways[0] ? -1 : 1)] ?? from;
    }
    const step = { [back]: -1, [on]: 1, PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS, Home: -Infinity, End: Infinity }[key];
    return step ? rows[Math.min(rows.length - 1, Math.max(0, rows.indexOf(from) + step))] : undefined;
  }

  function onKey(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    byKeyboard = target;
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const from = !hasModifier && !event.defaultPrevented && !target.matches(USES_ARROWS) && target.closest(selector);
    const to = from && controlsOf(from).includes(target) && rowFor(event.key, from);
    if (!to) return;
    event.preventDefault();
    const controls = controlsOf(to);
    (controls[controlsOf(from).indexOf(target)] ?? controls.at(-1))?.focus({ preventScroll: true });
    to.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  const changes = new MutationObserver(refreshRows);
  const detached = new AbortController();
  changes.observe(list, { childList: true, subtree: true, attributeFilter: ['disabled', 'aria-current'] });
  list.addEventListener('focusin', onFocus, detached);
  list.addEventListener('keydown', onKey, detached);
  refreshRows();
  return () => {
    changes.disconnect();
    detached.abort();
  };
}
