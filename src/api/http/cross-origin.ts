import type { Context, Middleware } from 'koa';
import { SESSION_PREFIX } from '../../engine/control/keys.ts';
import { Refusal } from '../../model/refusal.ts';

const PORTAL_TOKEN = new RegExp(`^[Bb]earer +${SESSION_PREFIX}_`);

function answerPreflight(ctx: Context): void {
  ctx.set({
    'Access-Control-Allow-Methods': 'GET, POST, PUT, PATCH, DELETE',
    // Clients add headers of their own, which change between versions.
    'Access-Control-Allow-Headers': ctx.get('Access-Control-Request-Headers') || 'Authorization',
    'Access-Control-Max-Age': '7200',
  });
  ctx.status = 204;
}

/**
 * Lets pages at these origins call the API with a portal token. A preflight does not show which key will follow, so any
 * other is refused when it comes, before it has any effect.
 */
export function allowOrigins(origins: string[], publicUrl: string): Middleware {
  const others = new Set(origins.filter((origin) => origin !== new URL(publicUrl).origin));
  return (ctx, next) => {
    ctx.vary('Origin');
    const origin = ctx.get('Origin');
    if (!others.has(origin) || ctx.get('Sec-Fetch-Site') === 'same-origin') return next();
    ctx.set('Access-Control-Allow-Origin', origin);
    if (ctx.method === 'OPTIONS') return answerPreflight(ctx);
    ctx.set('Access-Control-Expose-Headers', 'Retry-After, X-Request-Id');
    const authorization = ctx.get('Authorization');
    if (PORTAL_TOKEN.test(authorization)) return next();
    const message = 'A page at another origin can use only a portal token. Keep every other key on your server.';
    throw new Refusal(authorization ? 'forbidden' : 'unauthorized', message);
  };
}
