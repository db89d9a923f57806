import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Authorizer } from '../../wire/auth/authorizer.ts';
import { authorizerFor } from '../../wire/auth/index.ts';
import type { OwnTls } from '../../wire/dialer.ts';
import type { HttpSender } from '../../wire/http-sender.ts';
import type { Vault } from '../vault.ts';

interface Opened {
  tls?: OwnTls | undefined;
  authorizer?: Authorizer | undefined;
}

const NONE: Opened = {};

/** Each endpoint's certificates and authorizer, with any token that it holds, for as long as they are unchanged. */
export class OpenCredentials {
  readonly #opened = new LRUCache<string, Opened & Pick<Endpoint, 'sealedAuth' | 'sealedTls'>>({ max: 10_000 });

  constructor(private readonly parts: { vault: Vault; sender: HttpSender }) {}

  of({ _id, sealedAuth, sealedTls }: Endpoint): Opened {
    if (!sealedAuth && !sealedTls) return NONE;
    const known = this.#opened.get(_id);
    if (known && known.sealedAuth === sealedAuth && known.sealedTls === sealedTls) return known;
    const { vault, sender } = this.parts;
    const open = (sealed: string) => JSON.parse(vault.open(sealed).toString());
    const tls = sealedTls ? { ...open(sealedTls), id: `${_id} ${hash('sha256', sealedTls, 'base64')}` } : undefined;
    const opened = {
      sealedAuth,
      sealedTls,
      tls,
      authorizer: sealedAuth ? authorizerFor(open(sealedAuth), { sender, tls }) : undefined,
    };
    this.#opened.set(_id, opened);
    return opened;
  }
}
