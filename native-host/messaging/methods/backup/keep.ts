import { keepSafetyCopy } from '../../../backup/safety-copies.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'backup.keep'> = ({ installation, text }) => keepSafetyCopy(installation, text);
