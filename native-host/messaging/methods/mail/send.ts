import { withMailer } from '../../../notify/mailer.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'mail.send'> = ({ alert, to }) => withMailer((mailer) => mailer.send(alert, to));
