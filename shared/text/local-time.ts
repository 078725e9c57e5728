/** The time on this computer's clock, like `2000-06-07 14:05:09`. */
export function localTime(time = Date.now()): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}
