import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { type DetailedPeerCertificate, rootCertificates } from 'node:tls';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
/** Only HTTP, since an HTTPS address could itself lack an intermediate, and so on without end. */
const ISSUER_URL = /(?<=^CA Issuers - URI:)http:\/\/\S+/gim;
const MAX_DOWNLOADS = 4;

/**
 * Fetches the intermediate certificates that a server left out, from the addresses in its own (RFC 5280, 4.2.2.1).
 * The result is a `ca` list for a new handshake, which checks names, dates and constraints as usual.
 * There is none unless the signatures lead to a root that was trusted already.
 */
export async function completeChain(
  peer: DetailedPeerCertificate,
  download: (url: string) => Promise<Uint8Array>,
  ca?: string | Buffer,
): Promise<string[] | undefined> {
  const roots = await trustedRoots(ca);
  const intermediates: string[] = [];
  let last = new X509Certificate(lastSent(peer).raw);
  let urls = issuerUrls(last);
  for (let downloads = 0; downloads < MAX_DOWNLOADS; downloads++) {
    const url = urls.shift();
    if (!url) break;
    const issuer = await download(url).then(parseCertificate, () => undefined);
    // OpenSSL would take a self-issued certificate in the list for a root.
    if (!issuer || issuer.subject === issuer.issuer || !isSignedBy(last, issuer)) continue;
    intermediates.push(issuer.toString());
    if (roots.some((root) => isSignedBy(issuer, root))) return [...roots.map(String), ...intermediates];
    last = issuer;
    urls = issuerUrls(issuer);
  }
  return undefined;
}

async function trustedRoots(ca: string | Buffer | undefined): Promise<X509Certificate[]> {
  const extraFile = process.env.NODE_EXTRA_CA_CERTS;
  const extra = extraFile ? await readFile(extraFile, 'latin1').catch(() => '') : '';
  const pems = String(ca ?? [...rootCertificates, extra].join('\n')).match(PEM) ?? [];
  return pems.flatMap((pem) => parseCertificate(pem) ?? []);
}

function lastSent(peer: DetailedPeerCertificate): DetailedPeerCertificate {
  const issuer = peer.issuerCertificate;
  return issuer && issuer !== peer ? lastSent(issuer) : peer;
}

function issuerUrls(certificate: X509Certificate): string[] {
  return certificate.infoAccess?.match(ISSUER_URL) ?? [];
}

function isSignedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return issuer.ca && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

function parseCertificate(derOrPem: Uint8Array | string): X509Certificate | undefined {
  return tryOrUndefined(() => new X509Certificate(derOrPem));
}
