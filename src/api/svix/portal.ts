import { z } from 'zod';
import { createSession, revokeSession, revokeSessions } from '../../engine/control/keys.ts';
import { CAPABILITIES, type Capability, withImplied } from '../../model/capability.ts';
import { clock } from '../../model/clock.ts';
import { invalid, Refusal } from '../../model/refusal.ts';
import { words } from '../../model/text.ts';
import { requireOperator } from '../access.ts';
import { route } from '../route.ts';
import { MAX_SESSION_SECONDS, portalLink } from '../routes/keys.ts';
import { applicationIn, onApplication, onApplicationOrNew } from './applications.ts';
import { featureFlags } from './event-types.ts';
import { someJson } from './fields.ts';

const OURS = {
  ViewBase: [],
  ViewEndpointSecret: ['read_secrets'],
  ManageEndpointSecret: ['rotate_secrets'],
  ManageEndpoint: ['edit_endpoints'],
  ManageTransformations: ['edit_transformations'],
  CreateAttempts: ['send'],
} satisfies Record<string, Capability[]>;

const portalAccessIn = z.strictObject({
  application: applicationIn.nullish(),
  capabilities: z.array(z.enum(Object.keys(OURS) as (keyof typeof OURS)[])).nullish(),
  readOnly: z.boolean().nullish(),
  expiry: z.int().min(1).max(MAX_SESSION_SECONDS).nullish(),
  featureFlags,
  sessionId: words(256).nullish(),
});

function rightsOf({ capabilities: asked, readOnly }: z.output<typeof portalAccessIn>) {
  if (asked?.length === 0) throw invalid('capabilities', 'must have ViewBase');
  const capabilities = asked ? withImplied(asked.flatMap((each): Capability[] => OURS[each])) : [...CAPABILITIES];
  if (readOnly || capabilities.length === 0) return { role: 'read' } as const;
  return capabilities.length === CAPABILITIES.length
    ? ({ role: 'manage' } as const)
    : { role: 'read' as const, capabilities };
}

const accessRoute = (operation: 'app-portal-access' | 'dashboard-access') =>
  route({
    method: 'post',
    path: `/api/v1/auth/${operation}/{app}`,
    name: `svix.auth.${operation}`,
    access: 'portal',
    ...onApplicationOrNew,
    idempotent: true,
    body: portalAccessIn,
    reply: someJson,
    async handle({ engine, settings, caller, account, body, idempotencyKey }) {
      const session = {
        ...rightsOf(body),
        isSingleUse: true,
        actor: body.sessionId ?? undefined,
        featureFlags: body.featureFlags ?? undefined,
        seconds: body.expiry ?? MAX_SESSION_SECONDS,
      } as const;
      const maker = requireOperator(caller, 'A portal link');
      const made = await createSession(engine, account._id, maker, session, idempotencyKey);
      return { url: portalLink(settings, made), token: made.key };
    },
  });

export const portalRoutes = [
  accessRoute('app-portal-access'),
  accessRoute('dashboard-access'),
  route({
    method: 'post',
    path: '/api/v1/auth/logout',
    name: 'svix.auth.logout',
    access: 'anyKey',
    handle({ engine, caller: { key } }) {
      if (!key?.expiresAt) throw new Refusal('forbidden', 'Only a portal token can be logged out.');
      return revokeSession(engine, key.account, key._id);
    },
  }),
  route({
    method: 'post',
    path: '/api/v1/auth/app/{app}/expire-all',
    name: 'svix.auth.expireAll',
    access: 'portal',
    ...onApplication,
    body: z.strictObject({
      expiry: z.int().min(0).max(31_536_000).nullish(),
      sessionIds: z.array(words(256)).max(1000).nullish(),
    }),
    handle: ({ engine, account, body: { expiry, sessionIds } }) =>
      revokeSessions(engine, account._id, {
        actors: sessionIds?.length ? sessionIds : undefined,
        at: expiry ? clock.date(expiry * 1000) : undefined,
      }),
  }),
];
