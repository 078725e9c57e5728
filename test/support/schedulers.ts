import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { SITEWAKE, start } from './command.ts';
import { need } from './prerequisites.js';
import { scratch } from './scratch.ts';

/** A `crontab` that keeps its table in a file, on a PATH without systemd. Pass `env` to a command or a browser. */
export function standInCrontab() {
  const folder = scratch({
    crontab: `#!/bin/sh
table="$(dirname "$0")/table"
if [ "$1" = - ]; then cat >"$table"; else cat "$table" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }; fi`,
    systemctl: '#!/bin/sh\nexit 1',
  });
  for (const name of ['crontab', 'systemctl']) chmodSync(join(folder, name), 0o755);
  const table = () => (existsSync(join(folder, 'table')) ? readFileSync(join(folder, 'table'), 'utf8') : '');
  return {
    env: { PATH: folder + delimiter + process.env.PATH },
    table,
    /** Runs the registered command as cron would, with next to no environment. */
    tick: () => start('env', ['-i', 'PATH=/usr/bin:/bin', 'sh', '-c', table().replace('* * * * * ', '')]),
  };
}

/** Debian's cron and crontab in namespaces of their own, where they see none of this machine's tables. */
export async function isolatedCron(home: string) {
  need('cron', 'faketime', 'namespaces as root');
  const setUp = `for folder in /var/spool/cron /etc/cron.d /run /dev/shm; do mount -t tmpfs none $folder; done
    mount --bind /dev/null /etc/crontab; mkdir -m 1730 /var/spool/cron/crontabs; chgrp crontab /var/spool/cron/crontabs
    echo ready; exec cat`;
  // All that was started in it ends with `cat`.
  const holder = start('unshare', ['-mpf', '--mount-proc', 'sh', '-ec', setUp]);
  onTestFinished(async () => {
    holder.child.stdin.end();
    await holder;
  });
  await expect.poll(() => holder.output.stdout, { interval: 5 }).toContain('ready');
  const namespaces = `/proc/${holder.child.pid}/ns`;
  const enter = [`--mount=${namespaces}/mnt`, `--pid=${namespaces}/pid_for_children`];
  const run = (...args: string[]) =>
    start('nsenter', [...enter, ...args], { home, env: { DBUS_SESSION_BUS_ADDRESS: '' } });
  return {
    run,
    sitewake: (...args: string[]) => run(process.execPath, SITEWAKE, ...args),
    /** On its own clock, a minute takes two seconds. The commands that it starts have the real one. */
    startDaemon: () => void run('faketime', '-f', '@2030-01-01 12:00:30 x30', '/usr/sbin/cron', '-f'),
  };
}

export const scheduleFolder = (home: string) => join(home, '.local/share/sitewake/schedule');

/** Moves back the last check of each watch that was handed over, as the passing of a day would. */
export function ageHandedOver(home: string) {
  const folder = join(scheduleFolder(home), 'watches');
  for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('watch.json'))) {
    const record = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    if (record.copy) record.copy.state.checkedAt -= 86_400_000;
    writeFileSync(join(folder, name), JSON.stringify(record));
  }
}
