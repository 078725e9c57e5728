/** False for a listed name that would lead out of its folder. */
export function isPlainName(name: string): boolean {
  return !/^\.{0,2}$|[/\0]/.test(name) && !(process.platform === 'win32' && /[\\:]|^[. ]+$/.test(name));
}
