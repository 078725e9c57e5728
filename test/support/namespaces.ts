import { spawnSync } from 'node:child_process';

/** vsftpd is confined, and a small disk is made, in a user namespace. Some systems forbid those. */
export function requireNamespaces() {
  const { status, stderr, error } = spawnSync('unshare', ['-rm', 'true'], { encoding: 'utf8' });
  if (status === 0) return;
  throw new Error(
    `This test needs a user namespace, but \`unshare -rm true\` failed: ${error?.message ?? stderr.trim()}
On Ubuntu, allow them with \`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\`.
In Docker, run with \`--security-opt seccomp=unconfined --security-opt apparmor=unconfined\`.`,
  );
}
