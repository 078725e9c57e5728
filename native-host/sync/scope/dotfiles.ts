/** Those that web servers and hosting services read, or that sites serve. */
const FOR_WEB_SITES =
  /^\.(ht(access|passwds?|digest|groups?|users?)|well-known|user\.ini|ftpaccess|nojekyll|domains|vite)$/i;

/** Whether a path is, or lies in, a dotfile that web sites do not use. Programs keep their logins in such files. */
export function isPrivateDotfile(path: string): boolean {
  return path.split(/[/\\]/).some((name) => /^\.(?!\.?$)/.test(name) && !FOR_WEB_SITES.test(name));
}
