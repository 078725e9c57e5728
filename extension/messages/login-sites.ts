/** Such as `co.uk`, which no one can set a cookie for. */
const REGISTRY = /^(?:[^.]+|(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2})$/;

/** The sites whose cookies make up a login at `urls`. The browser hides a parent domain's unless that is granted too. */
export function loginSites(urls: readonly string[]): string[] {
  const hosts = urls.flatMap((url) => {
    const { hostname } = new URL(url);
    const labels = /^[\d.]+$|^\[/.test(hostname) ? [] : hostname.split('.');
    const parents = labels.map((_, index) => labels.slice(index).join('.')).filter((name) => !REGISTRY.test(name));
    return [hostname, ...parents];
  });
  return [...new Set(hosts)].map((host) => `https://${host}/`);
}
