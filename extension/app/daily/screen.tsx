import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { pause } from '../../../shared/pause.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import type { ScreenProps } from '../route.ts';
import { DailyPage } from './daily-page.tsx';
import { TemplateEditor } from './template-editor.tsx';

/** `daily`, `daily/at/ID`, `daily/template`, `daily/new/URL/TAB` and `daily/edit/ID`. */
export function Screen({ path }: ScreenProps): VNode | undefined {
  const [view, subject = '', tab] = path;
  const builds = view === 'new' || view === 'edit';
  const builder = useLoaded([], async () => builds && import('./builder/builder-screen.tsx'), [builds]);
  // Once Daily is drawn, so that the builder is there by the time a page is added.
  useEffect(() => void pause(300).then(() => import('./builder/builder-screen.tsx')), []);
  if (!builds) return view === 'template' ? <TemplateEditor /> : <DailyPage scrollToId={subject} />;
  const start = view === 'edit' ? { id: subject } : { url: subject, tabId: tab ? Number(tab) : undefined };
  return builder ? <builder.BuilderScreen key={path.join('/')} {...start} /> : undefined;
}
