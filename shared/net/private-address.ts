import { Trouble } from '../trouble.ts';

/** First address and prefix length: this host, private networks, carrier NAT, link-local, multicast and reserved. */
const PRIVATE_V4 = [
  ['0.0.0.0', 8],
  ['10.0.0.0', 8],
  ['100.64.0.0', 10],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['172.16.0.0', 12],
  ['192.0.0.0', 24],
  ['192.168.0.0', 16],
  ['224.0.0.0', 3],
] as const;
/** Unique-local, link-local, site-local and multicast. */
const PRIVATE_V6 = /^\[f[c-f][\da-f]{2}:/;
/** Compatible, mapped and NAT64 addresses, which end in an IPv4 one. `::` and `::1` read as 0.0.0.0 and 0.0.0.1. */
const WRAPPED_V4 = /^\[(?:::(?:ffff:(?=\w+:))?|64:ff9b::)(?:(\w+):)?(\w*)\]$/;

/** The same hosts for a browser's request rules, which take only short expressions. */
export const PRIVATE_URL_PATTERNS = [
  String.raw`(0|10|127)\.\d+\.\d+\.\d+[:/]`,
  String.raw`(169\.254|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+[:/]`,
  String.raw`100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.\d+\.\d+[:/]`,
  String.raw`\[(::|f[c-f]|64:ff9b:)`,
  String.raw`([^/]+\.)?localhost\.?[:/]`,
].map((host) => `^[a-z]+://${host}`);

/** Whether a host is loopback or private by its spelling alone. `hostname` is as the URL class gives it. */
export function isPrivateHost(hostname: string): boolean {
  if (/^[\d.]+$/.test(hostname)) return isPrivateV4(numberOf(hostname));
  const wrapped = WRAPPED_V4.exec(hostname);
  if (wrapped) return isPrivateV4(Number(`0x0${wrapped[1] ?? ''}`) * 0x10000 + Number(`0x0${wrapped[2]}`));
  return PRIVATE_V6.test(hostname) || /(^|\.)localhost\.?$/.test(hostname);
}

export function isPrivateUrl(url: string): boolean {
  return isPrivateHost(new URL(url).hostname);
}

export function privateAddressTrouble(host: string): Trouble {
  return new Trouble('private-address', `${host} is a private address, which a public site may not lead to.`);
}

function isPrivateV4(address: number): boolean {
  return PRIVATE_V4.some(([first, bits]) => address >>> (32 - bits) === numberOf(first) >>> (32 - bits));
}

function numberOf(dotted: string): number {
  return dotted.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
}
