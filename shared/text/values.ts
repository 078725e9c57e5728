import { Trouble } from '../trouble.ts';

export function badValue(problem: string): Trouble {
  return new Trouble('bad-value', problem);
}

export function unquoted(text: string): string {
  return text.trim().replace(/^["“](.*)["”]$/s, '$1');
}

export function yesOrNo(text: string): boolean {
  if (/^(?:yes|y|true|on|1)$/i.test(unquoted(text))) return true;
  if (/^(?:no|n|false|off|0)$/i.test(unquoted(text))) return false;
  throw badValue(`"${text}" is neither YES nor NO.`);
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(unquoted(text)) ? Number(unquoted(text)) : Number.NaN;
    if (number >= least && number <= most) return number;
    const range = number > most ? `from ${least} to ${most}` : `of ${least} or more`;
    throw badValue(`"${text}" is not a whole number ${range}.`);
  };
}

export const portNumber = wholeNumber(1, 65535);
