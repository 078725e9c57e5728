import type { VNode } from 'preact';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import type { ScreenProps } from '../route.ts';
import { DailyPage } from './daily-page.tsx';
import { TemplateEditor } from './template-editor.tsx';

/** `daily`, `daily/at/ID`, `daily/template`, `daily/new/URL/TAB` and `daily/edit/ID`. */
export function Screen({ path }: ScreenProps): VNode | undefined {
  const [view, subject = '', tab] = path;
  const builds = view === 'new' || view === 'edit';
  const builder = useLoaded([], async () => builds && import('./builder/builder-screen.tsx'), [builds]);
  if (!builds) return view === 'template' ? <TemplateEditor /> : <DailyPage scrollToId={subject} />;
  const start = view === 'edit' ? { id: subject } : { url: subject, tabId: tab ? Number(tab) : undefined };
  return builder ? <builder.BuilderScreen key={path.join('/')} {...start} /> : undefined;
}
