import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Postrider, PostriderError } from '../client/index.ts';
import { type ApiOptions, urlOf } from './connect.ts';
import { note, print } from './output.ts';
import { forgetSignIn, savedSignIn, saveSignIn } from './saved-sign-ins.ts';

const PATIENCE_MS = 15 * 60_000;
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** The address is printed too, so a machine without a browser is no failure. */
function openInBrowser(url: string): void {
  const [program = 'xdg-open', ...options] = OPENERS[process.platform] ?? [];
  if (!/^https?:\/\//.test(url)) return;
  spawn(program, [...options, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Waits for the browser to come back with this sign-in's state. */
const answerAt = (server: Server, state: string | null) =>
  new Promise<{ answer: string; response: ServerResponse }>((resolve, reject) => {
    setTimeout(() => reject(new Error('Nobody signed in within 15 minutes.')), PATIENCE_MS).unref();
    server.on('request', (request, response) => {
      const answer = new URLSearchParams(request.url?.split('?')[1]);
      if (answer.get('state') === state) resolve({ answer: answer.toString(), response });
      else response.writeHead(404).end();
    });
  });

async function tell(response: ServerResponse, words: string): Promise<void> {
  response.writeHead(200, { 'Content-Type': 'text/plain; charset=utf-8', 'X-Content-Type-Options': 'nosniff' });
  await new Promise((sent) => response.once('close', sent).end(words));
}

export async function login(options: ApiOptions & { browser: boolean; port?: number }): Promise<void> {
  const url = urlOf(options);
  // The routes that sign in look at no key.
  const client = new Postrider({ url, key: 'none' });
  const server = createServer();
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  try {
    const { port } = server.address() as AddressInfo;
    const started = await client.request('POST /v1/sign_in/start', { body: { port } });
    const comingBack = answerAt(server, new URL(started.url).searchParams.get('state'));
    note(`Sign in at ${started.url}`);
    if (options.browser) openInBrowser(started.url);
    const { answer, response } = await comingBack;
    const signIn = await client
      .request('POST /v1/sign_in/finish', { body: { ticket: started.ticket, answer } })
      .catch((error) => tell(response, error.message).then(() => Promise.reject(error)));
    saveSignIn(url, signIn);
    await tell(response, `You are signed in as ${signIn.name}. You can close this tab.`);
    print(`Signed in as ${signIn.name}, with the scopes ${signIn.scopes.join(', ')}, until ${signIn.expires_at}.`);
  } finally {
    server.close().closeAllConnections();
  }
}

export async function logout(options: ApiOptions): Promise<void> {
  const url = urlOf(options);
  const saved = savedSignIn(url);
  if (!saved) return print(`You are not signed in at ${url}.`);
  await new Postrider({ url, key: saved.key }).request('DELETE /v1/sign_in').catch((error) => {
    const hasEnded = error instanceof PostriderError && error.status === 401;
    if (!hasEnded) throw error;
  });
  forgetSignIn(url);
  print('Signed out.');
}
