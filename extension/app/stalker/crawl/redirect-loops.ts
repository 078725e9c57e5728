import { LIMITS } from '../../../../shared/limits.ts';

/** Any policy that lists hosts forbids it, and it needs no network. */
const FORBIDDEN = 'data:,';

/**
 * To `fetch`, a redirect loop fails just as a redirect to a site without permission does. In a frame that may connect to
 * the permitted `hosts` alone, only the second breaks the frame's policy, which the browser does report.
 */
export async function isRedirectLoop(url: string, hosts: readonly string[], cookies: boolean): Promise<boolean> {
  const sources = hosts.flatMap((host) => [`http://${host}:*`, `https://${host}:*`]).join(' ');
  const frame = Object.assign(document.createElement('iframe'), {
    hidden: true,
    srcdoc: `<meta http-equiv="Content-Security-Policy" content="connect-src ${sources}">`,
  });
  await new Promise((loaded) => {
    frame.onload = loaded;
    document.body.append(frame);
  });
  const inner = frame.contentWindow as Window;
  const signal = AbortSignal.timeout(LIMITS.silenceMs);
  const init: RequestInit = { credentials: cookies ? 'include' : 'omit', cache: 'no-store', signal };
  const firstViolation = new Promise<string>((resolve) => {
    inner.document.addEventListener('securitypolicyviolation', ({ blockedURI }) => resolve(blockedURI));
    signal.onabort = (): void => resolve('');
  });
  const typeOf = (address: string, redirect: RequestRedirect): Promise<string> =>
    inner.fetch(address, { ...init, redirect }).then(
      ({ type }) => type,
      () => 'error',
    );
  try {
    if ((await typeOf(url, 'follow')) !== 'error' || (await typeOf(url, 'manual')) !== 'opaqueredirect') return false;
    // Violations are reported in order, so one that is sure to come shows that there was none before it.
    await typeOf(FORBIDDEN, 'follow');
    return (await firstViolation).startsWith('data');
  } finally {
    frame.remove();
  }
}
