import { once } from 'node:events';
import { connect } from 'node:net';

/** A connection to the service that reads nothing until asked. */
export async function rawConnection(url) {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port }).on('error', () => {});
  await once(socket, 'connect');
  return socket;
}

export const requestHead = (method, target, headers) =>
  `${[`${method} ${target} HTTP/1.1`, 'Host: test', ...headers].join('\r\n')}\r\n\r\n`;
