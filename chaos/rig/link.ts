import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Picks connections by the first bytes that their client sent. */
type Choice = (greeting: Buffer) => boolean;

export type Link = Awaited<ReturnType<typeof startLink>>;

/**
 * The network between a server and its clients. A connection that is cut is silent both ways, as if its packets were
 * dropped: it is not closed, and what was sent arrives once it is mended. While `losesReply` says so, a MongoDB commit
 * goes through and its reply does not.
 */
export async function startLink(serverPort: number, losesReply = () => false) {
  const clients = new Set<Socket>();
  const heldBack: (() => void)[] = [];
  let isCut: Choice = () => false;

  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port: serverPort, noDelay: true });
    let greeting: Buffer | undefined;
    let isCommitting = false;
    const carry = (step: () => void) => (greeting && isCut(greeting) ? heldBack.push(step) : step());
    const close = () => {
      clients.delete(client);
      client.destroySoon();
      server.destroySoon();
    };
    clients.add(client);
    client.on('data', (request: Buffer) => {
      greeting ??= request;
      isCommitting = request.includes('commitTransaction');
      carry(() => server.write(request));
    });
    server.on('data', (reply) => (isCommitting && losesReply() ? close() : carry(() => client.write(reply))));
    for (const socket of [client, server]) socket.on('error', () => {}).on('close', () => carry(close));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  return {
    port: (listener.address() as AddressInfo).port,

    cut(which: Choice = () => true): void {
      isCut = which;
    },

    /** Gives how many pieces of traffic had been held back. */
    mend(): number {
      isCut = () => false;
      const steps = heldBack.splice(0);
      for (const step of steps) step();
      return steps.length;
    },

    close(): void {
      listener.close();
      for (const client of clients) client.destroy();
    },
  };
}
