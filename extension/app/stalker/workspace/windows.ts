import { signal } from '@preact/signals';
import * as v from 'valibot';
import { DEFAULT_BACKGROUND } from '../../../../shared/map/draw/styles.ts';
import { setting } from '../../../storage/setting.ts';
import { toast } from '../../../ui/toast.tsx';

export const PANE_KINDS = ['Crawler', 'Map', 'Dismantle', 'Stash', 'HTML Stream', 'Extract'] as const;
export type WindowFunction = (typeof PANE_KINDS)[number];

/** All dark enough for thin bright lines. */
export const COLORS = {
  Night: DEFAULT_BACKGROUND,
  Black: '#000000',
  Slate: '#20262d',
  Sea: '#05283a',
  Cobalt: '#0a1a5c',
  Violet: '#22104a',
  Plum: '#350c30',
  Oxblood: '#380b10',
  Earth: '#2c1d0a',
  Forest: '#07291c',
} as const;

const share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
/** In fractions of the workspace, so that it suits any screen. */
const boxSchema = v.object({ left: share, top: share, right: share, bottom: share });
const windowSchema = v.object({
  id: v.string(),
  does: v.optional(v.picklist(PANE_KINDS)),
  box: boxSchema,
  layer: v.number(),
  stash: v.optional(v.string()),
});
const schema = v.object({ color: v.picklist(Object.values(COLORS)), windows: v.array(windowSchema) });

export type WindowBox = v.InferOutput<typeof boxSchema>;
export type StalkerWindow = v.InferOutput<typeof windowSchema>;
type Workspace = v.InferOutput<typeof schema>;

const DEFAULT_LAYOUT: readonly [WindowFunction, WindowBox][] = [
  ['Crawler', { left: 0, top: 0, right: 0.47, bottom: 0.26 }],
  ['Map', { left: 0, top: 0.27, right: 0.74, bottom: 1 }],
  ['HTML Stream', { left: 0.477, top: 0, right: 0.74, bottom: 0.26 }],
  ['Extract', { left: 0.747, top: 0, right: 1, bottom: 0.36 }],
  ['Dismantle', { left: 0.747, top: 0.37, right: 1, bottom: 0.68 }],
  ['Stash', { left: 0.747, top: 0.69, right: 1, bottom: 1 }],
];
const defaultWindows: StalkerWindow[] = DEFAULT_LAYOUT.map(([does, box], layer) => ({ id: does, does, box, layer }));
const stored = setting<Workspace>('stalker-workspace', schema, { color: COLORS.Night, windows: defaultWindows });

export const workspace = signal(await stored.get());

export function changeWorkspace(change: Partial<Workspace>): void {
  workspace.value = { ...workspace.value, ...change };
  void stored.set(workspace.value);
}

export function changeWindow(id: string, change: Partial<StalkerWindow>): void {
  changeWorkspace({ windows: workspace.value.windows.map((each) => (each.id === id ? { ...each, ...change } : each)) });
}

const topLayer = (): number => Math.max(0, ...workspace.value.windows.map(({ layer }) => layer));

export function raise({ id, layer }: StalkerWindow): void {
  if (layer < topLayer()) changeWindow(id, { layer: topLayer() + 1 });
}

/** Without a box, it opens near the middle and a little aside from the one before. */
export function openWindow(does?: WindowFunction, box?: WindowBox): StalkerWindow {
  const { windows } = workspace.value;
  const corner = 0.2 + (windows.length % 5) * 0.04;
  box ??= { left: corner, top: corner, right: corner + 0.4, bottom: corner + 0.45 };
  const opened = { id: crypto.randomUUID(), does, box, layer: topLayer() + 1 };
  changeWorkspace({ windows: [...windows, opened] });
  return opened;
}

export function closeWindow(closed: StalkerWindow): void {
  const others = (): StalkerWindow[] => workspace.value.windows.filter(({ id }) => id !== closed.id);
  changeWorkspace({ windows: others() });
  if (closed.does) toast(`Closed ${closed.does}.`, () => changeWorkspace({ windows: [...others(), closed] }));
}

export function resetWindows(): void {
  const { windows } = workspace.value;
  const stash = windows.find((window) => window.does === 'Stash' && window.stash)?.stash;
  changeWorkspace({
    windows: defaultWindows.map((window) => (window.does === 'Stash' ? { ...window, stash } : window)),
  });
  toast('The windows are as they first were.', () => changeWorkspace({ windows }));
}
