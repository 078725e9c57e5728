import { listSafetyCopies } from '../../../backup/safety-copies.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'backup.list'> = listSafetyCopies;
