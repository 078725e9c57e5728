import { withMailer } from '../../../notify/mailer.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'mail.test'> = ({ to }) => withMailer((mailer) => mailer.sendTest(to));
