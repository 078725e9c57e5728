import { readItems } from '../../../jobs/items.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.items'> = ({ id }) => readItems(id);
