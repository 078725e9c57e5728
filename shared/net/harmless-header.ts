const HARMLESS = /^(accept(-encoding|-language)?|cache-control|if-(modified-since|none-match|range)|range|user-agent)$/;

/** Known to hold no secret, so it may follow a redirect to another origin and show in logs. */
export function isHarmlessHeader(lowerCaseName: string): boolean {
  return HARMLESS.test(lowerCaseName);
}
