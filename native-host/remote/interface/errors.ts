import { codeOf, Trouble } from '../../../shared/trouble.ts';

/** The upload has to start again from its first byte. */
export class ResumeRefused extends Trouble {
  constructor(message: string) {
    super('interrupted', message);
  }
}

/** The server answered that it stored only part of an upload, without naming a cause that we know. */
export class StoredPartly extends Trouble {
  constructor(message: string) {
    super('interrupted', message);
  }
}

/** Whether trying again may help. */
export function isTransient(error: unknown): boolean {
  return ['no-connection', 'no-data-channel', 'interrupted'].includes(codeOf(error) ?? '');
}

/** For `.catch()`: a refusal by the server gives undefined, and any other error is thrown again. */
export function ifRefused(error: unknown): undefined {
  if (codeOf(error) !== 'refused' && codeOf(error) !== 'not-found') throw error;
  return undefined;
}
