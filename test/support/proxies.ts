import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import { installFromDebian, obtain, onPath } from './programs.ts';

const find = (name, debianPackage) =>
  obtain(
    name,
    () => onPath(name).find(existsSync),
    () => installFromDebian(debianPackage),
  );
export const tinyproxy = find('tinyproxy', 'tinyproxy-bin');

/** A real HTTP proxy on loopback, which tunnels only to `ports`. It can be stopped and started again on its port. */
export async function startProxy(ports) {
  const dir = mkdtempSync(join(tmpdir(), 'postrider-proxy-'));
  const port = await getPort({ host: '127.0.0.1' });
  const lines = [
    `Port ${port}`,
    'Listen 127.0.0.1',
    'LogLevel Info',
    'BasicAuth sender the-password',
    'MaxClients 500',
  ];
  writeFileSync(join(dir, 'config'), [...lines, ...ports.map((each) => `ConnectPort ${each}`), ''].join('\n'));
  let child;
  let log = '';
  const proxy = {
    port,
    url: `http://sender:the-password@127.0.0.1:${port}`,
    /** The targets that it was asked for. */
    tunnels: () => [...log.matchAll(/CONNECT (\S+) HTTP/g)].map(([, target]) => target),
    async start() {
      child = spawn(tinyproxy, ['-d', '-c', join(dir, 'config')], { stdio: ['ignore', 'pipe', 'inherit'] });
      await new Promise((resolve, reject) => {
        child.once('exit', () => reject(new Error(`The proxy ended. ${log}`)));
        child.stdout.on('data', (chunk) => {
          log += chunk;
          if (String(chunk).includes('Accepting connections')) resolve();
        });
      });
    },
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
    async remove() {
      await proxy.stop();
      rmSync(dir, { recursive: true });
    },
  };
  await proxy.start();
  return proxy;
}

export const microsocks = find('microsocks', 'microsocks');

/** A real SOCKS 5 proxy on loopback. */
export async function startSocksProxy() {
  const port = await getPort({ host: '127.0.0.1' });
  const child = spawn(microsocks, ['-i', '127.0.0.1', '-p', port, '-u', 'sender', '-P', 'p@ss:word'], {
    stdio: 'ignore',
  });
  return { url: `socks5://sender:p%40ss%3Aword@127.0.0.1:${port}`, stop: () => child.kill('SIGKILL') };
}
