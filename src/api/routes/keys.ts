import { z } from 'zod';
import { accountNamed } from '../../engine/control/accounts.ts';
import { createKey, createSession, revokeKey, revokeSession, revokeSessions } from '../../engine/control/keys.ts';
import { type ApiKey, ROLES } from '../../model/account.ts';
import { words } from '../../model/text.ts';
import { requireOperator } from '../access.ts';
import { listOf, pageQuery, presentPage } from '../paging.ts';
import { time } from '../replies/fields.ts';
import { type ApiSettings, route } from '../route.ts';

export const MAX_SESSION_SECONDS = 7 * 24 * 3600;

const keyFields = { id: z.string(), name: z.string(), role: z.enum(ROLES), key_last4: z.string(), created_at: time };

const present = ({ _id, name = '', role, last4, createdAt }: ApiKey) => ({
  id: _id,
  name,
  role,
  key_last4: last4,
  created_at: createdAt,
});

/** The key is in the fragment, which browsers send to no server. */
export const portalLink = ({ publicUrl }: ApiSettings, key: string) => `${publicUrl}/#key=${key}`;

export const keyRoutes = [
  route({
    method: 'get',
    path: '/v1/accounts/{id}/keys',
    name: 'listKeys',
    summary: "List an account's keys",
    access: 'operator',
    query: pageQuery,
    reply: listOf(z.object(keyFields).meta({ id: 'Key' })),
    handle: async ({ engine, path, query }) =>
      presentPage(await engine.store.keys.list((await accountNamed(engine, path.id))._id, query), present),
  }),
  route({
    method: 'post',
    path: '/v1/accounts/{id}/keys',
    name: 'createKey',
    summary: 'Create a key, shown once',
    access: 'operator',
    idempotent: true,
    body: z.strictObject({ role: z.enum(ROLES), name: words(120).optional() }),
    statuses: [201],
    reply: z.object({ ...keyFields, key: z.string() }).meta({ id: 'NewKey' }),
    async handle({ engine, path, body, idempotencyKey }) {
      const { stored, key } = await createKey(
        engine,
        (await accountNamed(engine, path.id))._id,
        { ...body, expiresAt: null },
        idempotencyKey,
      );
      return { ...present(stored), key };
    },
  }),
  route({
    method: 'delete',
    path: '/v1/accounts/{id}/keys/{key_id}',
    name: 'revokeKey',
    summary: 'Revoke a key or a portal session',
    access: 'operator',
    handle: async ({ engine, path }) => revokeKey(engine, (await accountNamed(engine, path.id))._id, path.key_id),
  }),
  route({
    method: 'post',
    path: '/v1/accounts/{id}/portal_sessions',
    name: 'createPortalSession',
    summary: "Create a link that opens an account's dashboard",
    access: 'portal',
    idempotent: true,
    body: z.strictObject({
      role: z.enum(['manage', 'read']).default('manage'),
      expires_in: z
        .int()
        .min(1)
        .max(MAX_SESSION_SECONDS)
        .default(3600)
        .describe('Seconds. It ends sooner if the key that makes it does.'),
      actor: words(200).optional().describe('The person whom it is for, as the audit log is to name them.'),
    }),
    statuses: [201],
    reply: z.object({ id: z.string(), url: z.string(), expires_at: time }).meta({ id: 'PortalSession' }),
    async handle({ engine, settings, caller, path, body, idempotencyKey }) {
      const { stored, key } = await createSession(
        engine,
        (await accountNamed(engine, path.id))._id,
        requireOperator(caller, 'A portal link'),
        { role: body.role, actor: body.actor, seconds: body.expires_in },
        idempotencyKey,
      );
      return { id: stored._id, url: portalLink(settings, key), expires_at: stored.expiresAt as Date };
    },
  }),
  route({
    method: 'get',
    path: '/v1/accounts/{id}/portal_sessions',
    name: 'listPortalSessions',
    summary: "List an account's links that still open",
    access: 'portal',
    query: pageQuery,
    reply: listOf(
      z
        .object({
          ...keyFields,
          actor: z.string().nullable(),
          expires_at: time,
          created_by: z
            .object({ key_id: z.string(), key_name: z.string() })
            .nullable()
            .describe('Null if version 0.3.0 or earlier made it.'),
        })
        .meta({ id: 'OpenPortalSession' }),
    ),
    async handle({ engine, path, query }) {
      const page = await engine.store.keys.listSessions((await accountNamed(engine, path.id))._id, query);
      return presentPage(page, (session) => ({
        ...present(session),
        actor: session.actor ?? null,
        expires_at: session.expiresAt as Date,
        created_by: session.madeBy ? { key_id: session.madeBy.id, key_name: session.madeBy.name } : null,
      }));
    },
  }),
  route({
    method: 'delete',
    path: '/v1/accounts/{id}/portal_sessions/{session_id}',
    name: 'revokePortalSession',
    summary: 'End a link',
    access: 'portal',
    handle: async ({ engine, path }) =>
      revokeSession(engine, (await accountNamed(engine, path.id))._id, path.session_id),
  }),
  route({
    method: 'delete',
    path: '/v1/accounts/{id}/portal_sessions',
    name: 'revokePortalSessions',
    summary: "End all of an account's links; its keys stay",
    access: 'portal',
    reply: z.object({ revoked: z.int() }),
    handle: async ({ engine, path }) => revokeSessions(engine, (await accountNamed(engine, path.id))._id),
  }),
];
