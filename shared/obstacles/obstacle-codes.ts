const CODES = ['signed-out', 'challenge', 'empty-page', 'error-page'] as const;
export type ObstacleCode = (typeof CODES)[number];

export function isObstacleCode(code: string | undefined): code is ObstacleCode {
  return CODES.some((known) => known === code);
}
