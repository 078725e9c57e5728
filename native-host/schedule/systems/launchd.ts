import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { ifMissing, succeeds } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Scheduler, SchedulerSetting } from './scheduler.ts';

const LABEL = 'sitewake.schedule';

const fileOf = ({ home }: SchedulerSetting): string => join(home, 'Library/LaunchAgents', `${LABEL}.plist`);
const domainOf = ({ user }: SchedulerSetting): string => `gui/${user.uid}`;
const serviceOf = (setting: SchedulerSetting): string => `${domainOf(setting)}/${LABEL}`;
const isLoaded = (setting: SchedulerSetting): Promise<boolean> =>
  succeeds(setting.run('launchctl', ['print', serviceOf(setting)]));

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
  async register(setting): Promise<void> {
    const [file, text] = [fileOf(setting), propertyList(setting.script)];
    if (await isLoaded(setting)) {
      if ((await readFile(file, 'utf8').catch(ifMissing)) === text) return;
      await setting.run('launchctl', ['bootout', serviceOf(setting)]);
    }
    // launchd refuses a file that others may write.
    await writeAtomically(file, text, { secret: true });
    // A service that was once disabled stays so, and cannot be loaded.
    await setting.run('launchctl', ['enable', serviceOf(setting)]);
    await setting.run('launchctl', ['bootstrap', domainOf(setting), file]);
  },
  async unregister(setting): Promise<void> {
    await rm(fileOf(setting), { force: true });
    if (await isLoaded(setting)) await setting.run('launchctl', ['bootout', serviceOf(setting)]);
  },
  isRegistered: async (setting) => existsSync(fileOf(setting)) && isLoaded(setting),
  caveat: async () => 'It runs while you are logged in.',
};
