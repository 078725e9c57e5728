import './jobs.css';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { SECOND } from '../../../shared/text/duration.ts';
import { announce } from '../../storage/announce.ts';
import { NeedsHost } from '../../ui/needs-host.tsx';
import { Page } from '../page.tsx';
import type { ScreenProps } from '../route.ts';
import { JobPage } from './job-page.tsx';
import { JobsPage } from './jobs-page.tsx';

export function Screen({ path: [id] }: ScreenProps): VNode {
  // Cron and other browsers run the same jobs, and do not tell this one.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || announce('jobs'), 3 * SECOND);
    return () => clearInterval(timer);
  }, []);
  const framed = (advice: VNode): VNode => (
    <Page title="Jobs">
      <div class="card">{advice}</div>
    </Page>
  );
  return (
    <NeedsHost what="Mirroring and syncing" framed={framed}>
      {id ? <JobPage key={id} id={id} /> : <JobsPage />}
    </NeedsHost>
  );
}
