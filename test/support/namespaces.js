// Plain JavaScript, because `npm test` asks before anything is installed.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';

/** vsftpd is confined, and a small disk is made, in a user namespace. Some systems forbid those. */
export function requireNamespaces() {
  const trial = ['-rm', 'mount', '-t', 'tmpfs', 'none', tmpdir()];
  const { status, stderr, error } = spawnSync('unshare', trial, { encoding: 'utf8' });
  if (status === 0) return;
  throw new Error(
    `The tests need Linux's user namespaces, but \`unshare -rm\` failed: ${error?.message ?? stderr.trim()}

  On Ubuntu:        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  On other Linux:   sudo sysctl user.max_user_namespaces=10000
  In Docker:        run with --security-opt seccomp=unconfined --security-opt apparmor=unconfined
  Elsewhere:        use a Debian container or virtual machine`,
  );
}
