import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { pause } from '../../../shared/pause.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import type { ScreenProps } from '../route.ts';
import { Inbox } from './inbox.tsx';

/** `changes/ID` opens what is unread, and `changes/ID/FROM/TO` compares two versions. */
export function Screen({ path: [id, from, to] }: ScreenProps): VNode | null {
  const viewer = useLoaded([], async () => (id ? import('./viewer/viewer.tsx') : undefined), [id !== undefined]);
  // Once the inbox is drawn, so that the viewer is there by the time a change is chosen.
  useEffect(() => void pause(300).then(() => import('./viewer/viewer.tsx')), []);
  if (!id) return <Inbox />;
  const range = from && to ? { from: Number(from), to: Number(to) } : undefined;
  return viewer ? <viewer.Viewer key={id} id={id} range={range} /> : null;
}
