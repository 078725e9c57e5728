import { keepSafetyCopy, listSafetyCopies, readSafetyCopy } from '../../backup/safety-copies.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'backup'> = {
  'backup.keep': ({ installation, text }) => keepSafetyCopy(installation, text),
  'backup.list': listSafetyCopies,
  'backup.read': ({ name }) => readSafetyCopy(name),
};
