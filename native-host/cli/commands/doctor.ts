import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { VERSION } from '../../../shared/identity.ts';
import { describeLastRun } from '../../../shared/protocol/describe-schedule.ts';
import { count } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { DATA_FOLDER } from '../../files/folders.ts';
import { explain } from '../../files/system-error.ts';
import { installedBrowsers, programOf, THIS_SYSTEM } from '../../install/browsers.ts';
import { managedProfileRegistrations } from '../../install/managed-profile.ts';
import { registrationState, registrationsOf } from '../../install/registration.ts';
import { extensionFolder, WRAPPER } from '../../install/wrapper.ts';
import { grantedFolders } from '../../jobs/allowed-folders.ts';
import { probeHost } from '../../messaging/probe-host.ts';
import { readStatus } from '../../schedule/status.ts';
import { printLine } from '../output/print.ts';

interface DoctorFinding {
  readonly verdict: 'ok' | 'note' | 'fault';
  readonly text: string;
  readonly fix?: string;
}

const INSTALL = 'Run "sitewake install".';

const ok = (text: string): DoctorFinding => ({ verdict: 'ok', text });
const note = (text: string, fix: string): DoctorFinding => ({ verdict: 'note', text, fix });
const fault = (text: string, fix: string): DoctorFinding => ({ verdict: 'fault', text, fix });

export function define(command: Command): void {
  command.action(async () => {
    for (const { verdict, text, fix } of await checkInstallation()) {
      printLine(`${verdict.padEnd(6)} ${text}${fix ? `\n       ${fix}` : ''}`);
      if (verdict === 'fault') process.exitCode = 1;
    }
  });
}

async function checkHost(): Promise<DoctorFinding> {
  if (!existsSync(WRAPPER)) return fault(`The host is not installed: ${WRAPPER} is missing.`, INSTALL);
  try {
    const { version } = await probeHost();
    if (version === VERSION) return ok(`The host starts with a bare PATH and answers as version ${version}.`);
    return fault(`Browsers start version ${version} of the host, but this is ${VERSION}.`, INSTALL);
  } catch (error) {
    return fault(
      `The host does not start: ${messageOf(error)}`,
      `${INSTALL} It is needed whenever Node or Sitewake moves.`,
    );
  }
}

async function checkBrowsers(): Promise<DoctorFinding[]> {
  const ownProfile = (await Promise.all((await managedProfileRegistrations()).map(registrationState))).includes(
    'valid',
  );
  const browsers = await Promise.all(
    installedBrowsers(THIS_SYSTEM).map(async (browser) => ({
      name: browser.name,
      confined: /^\/snap\/|\/flatpak\//.test(programOf(browser, THIS_SYSTEM) ?? ''),
      states: await Promise.all(registrationsOf(browser, THIS_SYSTEM).map(registrationState)),
    })),
  );
  // Someone who only uses `sitewake open` has never needed `sitewake install`.
  const onlyOwnProfile = ownProfile && browsers.every(({ states }) => states.every((state) => state === 'missing'));
  const findings = browsers.map(({ name, confined, states }): DoctorFinding => {
    if (states.includes('wrong')) return fault(`${name}'s entry for the host is damaged or leads elsewhere.`, INSTALL);
    if (states.includes('missing')) return (onlyOwnProfile ? note : fault)(`${name} does not know the host.`, INSTALL);
    if (!confined) return ok(`${name} knows the host.`);
    const fix = "If the extension finds no host, use the browser's own package.";
    return note(`${name} is a Snap or Flatpak, which may not start other programs.`, fix);
  });
  if (ownProfile) findings.push(ok('The profile of "sitewake open" knows the host.'));
  if (findings.length > 0) return findings;
  return [note('No browser was found.', 'Install one, then run "sitewake install".')];
}

async function checkData(): Promise<DoctorFinding[]> {
  if (!existsSync(DATA_FOLDER)) return [];
  try {
    await rm(await mkdtemp(join(DATA_FOLDER, 'doctor-')), { recursive: true });
    await grantedFolders();
    return [ok(`${DATA_FOLDER} can be written.`)];
  } catch (error) {
    return [fault(explain(error, DATA_FOLDER), 'Mend or remove what is named here, or give it back to your user.')];
  }
}

async function checkSchedule(): Promise<DoctorFinding[]> {
  try {
    const status = await readStatus();
    if (!status.isOn) return [];
    const text = `The schedule is on, with ${status.scheduler}. ${describeLastRun(status, Date.now())}`;
    if (status.fault) return [fault(`${text} ${status.fault.text}`, status.fault.fix)];
    const problems = count(status.problems.length, 'problem');
    return [status.problems.length > 0 ? note(text, `"sitewake schedule status" lists ${problems}.`) : ok(text)];
  } catch (error) {
    return [fault(explain(error), 'Run "sitewake schedule off", and then "sitewake schedule on".')];
  }
}

async function checkInstallation(): Promise<DoctorFinding[]> {
  const extensions = (['chromium', 'firefox'] as const)
    .map(extensionFolder)
    .filter((folder) => !existsSync(join(folder, 'manifest.json')))
    .map((folder) => note(`${folder} holds no extension.`, 'Run "npm run build".'));
  return [
    await checkHost(),
    ...(await checkBrowsers()),
    ...(await checkData()),
    ...(await checkSchedule()),
    ...extensions,
  ];
}
