import { createHash } from 'node:crypto';
import type { RouterContext } from '@koa/router';
import { z } from 'zod';
import { hashKey } from '../engine/control/accounts.ts';
import type { Engine } from '../engine/engine.ts';
import type { Once } from '../engine/once.ts';
import type { Account } from '../model/account.ts';
import { toJsonBytes } from '../model/raw-json.ts';
import { invalid } from '../model/refusal.ts';
import { validate } from '../model/validate.ts';
import { ACCESS, ACCOUNT_HEADER, accountOf, authenticate, authorize, type Caller } from './access.ts';
import { DEFAULT_MAX_BYTES, parseBody, readBody } from './http/body.ts';
import { Intake } from './http/intake.ts';
import { type ApiSettings, type Route, rawFieldOf, statusesOf } from './route.ts';

const NOTHING = z.strictObject({});
const NO_BYTES = Buffer.alloc(0);
const MAX_IDEMPOTENCY_KEY_LENGTH = 256;

const digest = (content: string | Buffer) => createHash('sha256').update(content).digest('base64url');

function onceOf(ctx: RouterContext, route: Route, account: Account | undefined, body: Buffer): Once | undefined {
  const key = ctx.get('Idempotency-Key');
  if (!key) return undefined;
  if (key.length > MAX_IDEMPOTENCY_KEY_LENGTH) {
    throw invalid('Idempotency-Key', `must be at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters`);
  }
  const id = digest(JSON.stringify([account?._id, route.name, ctx.params, key]));
  return { id, fingerprint: digest(body.length > 0 ? body : '{}') };
}

/** Forms and scripts send `name=` for a parameter that they leave unset. */
const givenParameters = (ctx: RouterContext) =>
  Object.fromEntries(Object.entries(ctx.query).filter(([, value]) => value !== ''));

function hangUpOf(ctx: RouterContext): AbortSignal {
  const controller = new AbortController();
  ctx.res.once('close', () => controller.abort());
  return controller.signal;
}

/** Turns route definitions into Koa handlers: key, role, account, input, handler, reply. */
export function routeServer(engine: Engine, settings: ApiSettings) {
  const adminKeyHash = Buffer.from(hashKey(settings.adminKey));
  const intake = new Intake();

  return (route: Route) => async (ctx: RouterContext) => {
    ctx.state.route = route.path;
    const reauthenticate = () => authenticate(engine, adminKeyHash, ctx.get('Authorization'));
    const caller: Caller = route.access === 'public' ? { role: 'anyone' } : await reauthenticate();
    authorize(caller, route.access);
    const query = route.access === 'public' ? {} : validate(route.query ?? NOTHING, givenParameters(ctx), 'query');
    const needsAccount = ACCESS[route.access].onAccount && !route.spansAccounts?.(query);
    const named = ctx.headers[ACCOUNT_HEADER.toLowerCase()]?.toString();
    const account = needsAccount ? await accountOf(engine, caller, named) : undefined;
    ctx.state.accountId = account?.id;

    ctx.status = statusesOf(route)[0] ?? 200;
    const reply = await intake.admit(account?._id ?? '', async (reserve) => {
      const takesBody = route.method !== 'get' && route.method !== 'delete';
      const bytes = takesBody ? await readBody(ctx.req, route.maxBytes ?? DEFAULT_MAX_BYTES, reserve) : NO_BYTES;
      return route.handle({
        engine,
        settings,
        caller,
        get account() {
          if (!account) throw new Error(`${route.name} acts on no account.`);
          return account;
        },
        path: ctx.params,
        query,
        body: validate(route.body ?? NOTHING, parseBody(bytes, rawFieldOf(route)), 'body'),
        once: route.idempotent ? onceOf(ctx, route, account, bytes) : undefined,
        hangUp: () => hangUpOf(ctx),
        reauthenticate,
        setStatus: (status) => {
          ctx.status = status;
        },
      });
    });

    ctx.set('Cache-Control', 'no-store');
    if (ctx.status === 204) return;
    ctx.set('Content-Type', route.textType ?? 'application/json; charset=utf-8');
    ctx.body = route.textType ? reply : toJsonBytes(reply);
  };
}
