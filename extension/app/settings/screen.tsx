import type { VNode } from 'preact';
import { Page } from '../page.tsx';
import type { SettingsSection } from './section.ts';

const sections = Object.values(
  import.meta.glob<SettingsSection>('./sections/*.tsx', { eager: true, import: 'section' }),
).sort((a, b) => a.order - b.order);

export function Screen(): VNode {
  return (
    <Page title="Settings">
      {sections.map(({ title, Content }) => (
        <section key={title} class="card stack" aria-label={title}>
          <h2>{title}</h2>
          <Content />
        </section>
      ))}
    </Page>
  );
}
