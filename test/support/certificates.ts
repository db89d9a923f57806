import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A root, and what servers for `host` may present: a good chain and bad ones. */
export function makeCertificates(host) {
  const cwd = mkdtempSync(join(tmpdir(), 'postrider-tls-'));
  function issue(name, extension, issuer, days = 60) {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days ${days} -subj /CN=${name}`;
    const signing = issuer ? ` -CA ${issuer}.pem -CAkey ${issuer}.key` : '';
    execFileSync(
      'openssl',
      `${request} -keyout ${name}.key -out ${name}.pem -addext ${extension}${signing}`.split(' '),
      { cwd, stdio: 'pipe' },
    );
    return {
      key: readFileSync(join(cwd, `${name}.key`), 'utf8'),
      cert: readFileSync(join(cwd, `${name}.pem`), 'utf8'),
    };
  }
  const root = issue('root', 'keyUsage=keyCertSign');
  const intermediate = issue('intermediate', 'keyUsage=keyCertSign', 'root');
  const leaf = issue('leaf', `subjectAltName=DNS:${host}`, 'intermediate');
  const privateRoot = issue('private', 'keyUsage=keyCertSign');
  const privateLeaf = issue('private-leaf', `subjectAltName=DNS:${host}`, 'private');
  const certificates = {
    ca: root.cert,
    good: { key: leaf.key, cert: leaf.cert + intermediate.cert },
    withoutIntermediate: leaf,
    fromPrivateAuthority: privateLeaf,
    withPrivateRoot: { key: privateLeaf.key, cert: privateLeaf.cert + privateRoot.cert },
    intermediate: intermediate.cert,
    forAnAddress: issue('127.0.0.1', 'keyUsage=digitalSignature', 'private'),
    selfSigned: issue('self', `subjectAltName=DNS:${host}`),
    privateCa: privateRoot.cert,
    client: issue('client', 'extendedKeyUsage=clientAuth', 'private'),
    endingClient: issue('ending', 'extendedKeyUsage=clientAuth', 'private', 10),
    forAnotherHost: issue('other', 'subjectAltName=DNS:other.test', 'root'),
  };
  rmSync(cwd, { recursive: true });
  return certificates;
}
