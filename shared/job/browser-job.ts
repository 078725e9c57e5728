import * as v from 'valibot';
import { withoutLogin } from '../net/address.ts';
import { Trouble } from '../trouble.ts';
import type { Job } from './job.ts';
import { mirrorJobSchema } from './mirror-job.ts';
import { syncJobSchema } from './sync-job.ts';

// Named one by one, so that a new option reaches the browser only by choice. Those left out read other files, follow
// links out of the folder, or turn off a guard against losing files.
const MIRROR = v.pick(mirrorJobSchema, [
  ...(['kind', 'urls', 'folder', 'scope', 'level', 'include', 'exclude', 'sitemaps', 'login', 'useLogin'] as const),
  ...(['maxPages', 'maxFileBytes', 'maxTotalBytes', 'bytesPerSecond', 'waitMs', 'connections'] as const),
  ...(['askWhenLarge', 'proxy', 'translate', 'shortNames', 'refetch', 'clean', 'ignoreRobots', 'follow'] as const),
  'warc',
  'render',
]);
const SYNC = v.pick(syncJobSchema, [
  ...(['kind', 'server', 'local', 'remote', 'direction', 'leading', 'delete', 'overwrite', 'rename'] as const),
  ...(['recursive', 'patterns', 'include', 'exclude', 'maxBytes', 'semaphore', 'connections'] as const),
]);
const REFUSAL = 'A job from the browser may not have this option';

export const browserJobSchema = v.variant('kind', [
  v.strictObject(MIRROR.entries, REFUSAL),
  v.strictObject(SYNC.entries, REFUSAL),
]);

export type BrowserJob = v.InferOutput<typeof browserJobSchema>;
type BrowserJobInput = v.InferInput<typeof browserJobSchema>;
export type BrowserMirror = Extract<BrowserJob, { kind: 'mirror' }>;
export type BrowserSync = Extract<BrowserJob, { kind: 'sync' }>;
export type BrowserSyncInput = Extract<BrowserJobInput, { kind: 'sync' }>;

/** Drops the options that a job from the browser may not have. */
export function toBrowserJob(job: Job): BrowserJob {
  return v.parse(v.variant('kind', [MIRROR, SYNC]), job);
}

export function folderOf(job: BrowserJob): string {
  return job.kind === 'mirror' ? job.folder : job.local;
}

export function withFolder(job: BrowserJob, folder: string): BrowserJob {
  return job.kind === 'mirror' ? { ...job, folder } : { ...job, local: folder };
}

/** A sync never takes a login from .netrc, nor an SSH key that was not granted. */
export function toRunnableJob(job: BrowserJob): Job {
  if (job.kind === 'mirror') return job;
  const { protocol, user, password } = job.server;
  const ftpLogin = user ? { user, password: password ?? '' } : { user: 'anonymous', password: password || 'guest' };
  const login = protocol === 'sftp' ? { password: password || undefined, needsGrant: true } : ftpLogin;
  return v.parse(syncJobSchema, { ...job, server: { ...job.server, ...login } });
}

export function passwordOf(job: BrowserJob): string | undefined {
  return (job.kind === 'mirror' ? job.login : job.server)?.password || undefined;
}

/** What the extension may see of a job. */
export function withoutSecrets(job: BrowserJob): BrowserJob {
  if (job.kind === 'sync') return { ...job, server: { ...job.server, password: undefined } };
  const { urls, login, proxy } = job;
  return {
    ...job,
    urls: urls.map(withoutLogin),
    login: login && { user: login.user, password: '' },
    proxy: proxy?.replace(/(?<=^|\/\/)[^/]*@/, ''),
  };
}

/** The settings that decide who receives a job's password. */
function recipientOf(job: BrowserJob): string {
  if (job.kind === 'mirror') {
    return JSON.stringify([job.login?.user, job.proxy, ...new Set(job.urls.map((url) => new URL(url).origin))]);
  }
  const { server } = job;
  return JSON.stringify([
    server.user,
    server.host,
    server.port,
    server.protocol === 'sftp' ? 'ssh' : server.tls,
    server.pin,
  ]);
}

/** A form is shown no secrets and sends none back. This restores them, unless they would go to someone else. */
export function withSecretsOf(stored: BrowserJob, edited: BrowserJob): BrowserJob {
  const shown = withoutSecrets(stored);
  let job = edited;
  if (job.kind === 'mirror' && stored.kind === 'mirror' && shown.kind === 'mirror') {
    const urls = job.urls.map((url) => stored.urls[shown.urls.indexOf(url)] ?? url);
    job = { ...job, urls, proxy: job.proxy === shown.proxy ? stored.proxy : job.proxy };
  }
  const password = passwordOf(stored);
  const user = (job.kind === 'mirror' ? job.login : job.server)?.user;
  // An SFTP job may leave its user to ~/.ssh/config.
  const isNamed = user || (job.kind === 'sync' && job.server.protocol === 'sftp');
  if (!password || !isNamed || passwordOf(job)) return job;
  if (recipientOf(job) !== recipientOf(stored)) {
    throw new Trouble('password-needed', 'The server, user or encryption has changed. Type the password again.');
  }
  return job.kind === 'mirror'
    ? { ...job, login: { user: user ?? '', password } }
    : { ...job, server: { ...job.server, password } };
}
