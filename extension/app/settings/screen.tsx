import type { VNode } from 'preact';
import { Page } from '../page.tsx';
import { BackupSection } from './backup/backup.tsx';
import { MailSection } from './mail/mail.tsx';
import { ScheduleSection } from './schedule.tsx';
import { StalkerSection } from './stalker.tsx';
import { WatchingSection } from './watching.tsx';

const SECTIONS = {
  Watching: WatchingSection,
  'With the browser closed': ScheduleSection,
  Mail: MailSection,
  Stalker: StalkerSection,
  Backup: BackupSection,
};

export function Screen(): VNode {
  return (
    <Page title="Settings">
      {Object.entries(SECTIONS).map(([title, Content]) => (
        <section key={title} class="card stack" aria-label={title}>
          <h2>{title}</h2>
          <Content />
        </section>
      ))}
    </Page>
  );
}
