import { saveMailSettings } from '../../../notify/mail-settings.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'mail.save'> = saveMailSettings;
