import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { ifMissing, succeeds } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Scheduler, SchedulerContext } from './scheduler.ts';

const LABEL = 'sitewake.schedule';

const fileOf = ({ home }: SchedulerContext): string => join(home, 'Library/LaunchAgents', `${LABEL}.plist`);
const domainOf = ({ user }: SchedulerContext): string => `gui/${user.uid}`;
const serviceOf = (context: SchedulerContext): string => `${domainOf(context)}/${LABEL}`;
const isLoaded = (context: SchedulerContext): Promise<boolean> =>
  succeeds(context.run('launchctl', ['print', serviceOf(context)]));

/** The script is the program itself, so macOS shows its name among the login items, and not "sh". */
function propertyList(script: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key><array><string>${escapeHtml(script)}</string></array>
  <key>StartInterval</key><integer>60</integer>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}

export const launchd: Scheduler = {
  title: 'launchd',
  async register(context): Promise<void> {
    const [file, text] = [fileOf(context), propertyList(context.script)];
    if (await isLoaded(context)) {
      if ((await readFile(file, 'utf8').catch(ifMissing)) === text) return;
      await context.run('launchctl', ['bootout', serviceOf(context)]);
    }
    // launchd refuses a file that others may write.
    await writeAtomically(file, text, { secret: true });
    // A service that was once disabled stays so, and cannot be loaded.
    await context.run('launchctl', ['enable', serviceOf(context)]);
    await context.run('launchctl', ['bootstrap', domainOf(context), file]);
  },
  async unregister(context): Promise<void> {
    await rm(fileOf(context), { force: true });
    if (await isLoaded(context)) await context.run('launchctl', ['bootout', serviceOf(context)]);
  },
  isRegistered: async (context) => existsSync(fileOf(context)) && isLoaded(context),
  caveat: async () => 'It runs while you are logged in.',
};
