import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Destination, Guard } from './guard.ts';

/** Opens sockets, each to an address that the guard has just passed. */
export class Dialer {
  readonly #secureContext: SecureContext;
  /** By origin. A resumed TLS session spares both sides most of the handshake, and the certificate's check with it. */
  readonly #sessions = new LRUCache<string, Buffer>({
    maxSize: 8 * 1024 * 1024,
    sizeCalculation: (session) => session.length,
    ttl: 60_000,
    noUpdateTTL: true,
  });

  constructor(
    private readonly guard: Guard,
    ca?: string,
  ) {
    this.#secureContext = createSecureContext({ ca });
  }

  /** The signal destroys the socket, whether it is still connecting or in use. */
  async open(destination: Destination, timeoutMs: number, signal: AbortSignal): Promise<Socket> {
    // The guard runs here and not in `lookup`, which Node skips for an IP literal.
    const addresses = (await this.guard.addressesOf(destination)).map((address) => ({
      address,
      family: isIP(address),
    }));
    signal.throwIfAborted();
    const { origin, host, port } = destination;
    const lookup: LookupFunction = (_host, _options, answer) => setImmediate(answer, null, addresses);
    const options = {
      host,
      port,
      lookup,
      autoSelectFamily: true,
      // Node drops one address for the next after this long. Its default, 250 ms, is too short for a distant host.
      autoSelectFamilyAttemptTimeout: Math.min(2500, Math.ceil(timeoutMs * 0.3)),
    };
    const isSecure = origin.startsWith('https:');
    const socket = isSecure ? this.#connectTls(origin, options) : connect(options);
    const destroy = () => socket.destroy(signal.reason);
    signal.addEventListener('abort', destroy);
    socket.once('close', () => signal.removeEventListener('abort', destroy));
    // A TLS alert leaves the socket open, and undici would then report only the close that follows it.
    socket.on('error', () => socket.destroy());
    await once(socket, isSecure ? 'secureConnect' : 'connect');
    return socket.setNoDelay(true);
  }

  #connectTls(origin: string, options: { host: string; port: number }): Socket {
    return connectTls({
      ...options,
      servername: isIP(options.host) ? undefined : options.host.replace(/\.$/, ''),
      ALPNProtocols: ['http/1.1'],
      secureContext: this.#secureContext,
      session: this.#sessions.get(origin),
    }).on('session', (session) => this.#sessions.set(origin, session));
  }
}
