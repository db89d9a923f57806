import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type Router from '@koa/router';
import type { Context } from 'koa';
import { builtFile } from '../model/built-file.ts';
import type { Look } from '../model/portal.ts';
import { lookStyles } from './look-styles.ts';

const ASSETS = ['app.js', 'reference.js', 'style.css', 'icon.svg'];

/**
 * A proxy may pass `/webhooks` on as `/`. Only the browser can see that the slash is missing, and it must be there
 * before a relative link is read. Until then, a query on the page's own address is the only link that cannot miss.
 */
const FINAL_SLASH = {
  query: 'final-slash.js',
  script: `{
  const url = new URL(location.href);
  if (!url.pathname.endsWith('/')) url.pathname += '/';
  history.replaceState(history.state, '', url);
}
`,
};

/** Its links are relative, so that it also works under a proxy's path. The settings admit only a word as the brand. */
const page = (brand: string, { logo }: Look, title: string, script: string, preamble = '') => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="application-name" content="${brand}">
<title>${brand} ${title}</title>${preamble}
<link rel="icon" href="assets/${logo ? 'logo' : 'icon.svg'}">
<link rel="stylesheet" href="assets/style.css">
<script defer src="assets/${script}"></script>
</head>
<body><noscript>This page needs JavaScript.</noscript></body>
</html>
`;

const securityHeaders = (frameAncestors: string[]) => ({
  'Content-Security-Policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    `frame-ancestors ${frameAncestors.join(' ') || "'none'"}`,
  ].join('; '),
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
});

/** The dashboard and the API reference. Both are static, and get all that they show from the public API. */
export function serveDashboard(router: Router, brand: string, look: Look, frameAncestors: string[]): void {
  const headers = { ...securityHeaders(frameAncestors), 'Cache-Control': 'no-cache' };
  function send(ctx: Context, path: string, type: string, content: string | Buffer): void {
    ctx.state.route = path;
    ctx.set(headers);
    ctx.type = type;
    ctx.body = content;
    ctx.etag = hash('sha256', content, 'base64url');
    if (ctx.fresh) ctx.status = 304;
  }

  const dashboard = page(brand, look, 'webhooks', 'app.js', `<script src="?${FINAL_SLASH.query}"></script>`);
  router.get('/', (ctx) =>
    FINAL_SLASH.query in ctx.query ? send(ctx, '/', 'js', FINAL_SLASH.script) : send(ctx, '/', 'html', dashboard),
  );
  // Relative links would miss from under a final slash.
  router.get(/^\/docs\/$/, (ctx) => ctx.redirect('../docs'));
  router.get('/docs', (ctx) => send(ctx, '/docs', 'html', page(brand, look, 'API reference', 'reference.js')));
  for (const name of ASSETS) {
    const path = `/assets/${name}`;
    const added = Buffer.from(name === 'style.css' ? lookStyles(look) : '');
    const read = async () => Buffer.concat([await readFile(builtFile(`dashboard/${name}`)), added]);
    router.get(path, async (ctx) => send(ctx, path, extname(name), await read()));
  }
  for (const name of ['logo', 'font'] as const) {
    const [path, file] = [`/assets/${name}`, look[name]];
    if (file && 'bytes' in file) router.get(path, (ctx) => send(ctx, path, file.extension, file.bytes));
  }
}
