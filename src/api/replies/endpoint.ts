import { z } from 'zod';
import type { Described } from '../../engine/backlog.ts';
import { ENDPOINT_KINDS, PAUSE_REASONS, type PauseReason } from '../../model/endpoint.ts';
import { FORMATS, SIGNATURES } from '../../model/endpoint-settings.ts';
import { presentSubscription, subscriptionReply, time } from './fields.ts';

export const pauseReply = { status: z.enum(['active', 'paused']), paused_reason: z.enum(PAUSE_REASONS).nullable() };

export const presentPause = (reason: PauseReason | null) =>
  ({ status: reason ? 'paused' : 'active', paused_reason: reason }) as const;

export const endpointReply = z
  .object({
    id: z.string(),
    account_id: z.string(),
    kind: z.enum(ENDPOINT_KINDS).describe('`address` and `connection` are where alerts are sent.'),
    url: z.string(),
    description: z.string(),
    ...subscriptionReply,
    enabled: z.boolean(),
    ordered: z.boolean(),
    max_in_flight: z.int(),
    format: z.enum(FORMATS),
    max_batch_events: z.int(),
    signature: z.enum(SIGNATURES),
    timeout_seconds: z.number(),
    retry_schedule: z.array(z.number()),
    on_exhausted: z.enum(['pause', 'continue']),
    rate_limit: z.int().nullable(),
    headers: z.record(z.string(), z.null()).describe('Names only.'),
    workflow_per: z.enum(['delivery', 'failure']),
    secret: z.string().optional().describe('In the replies to create and rotate only.'),
    secret_last4: z.string().nullable(),
    public_key: z.string().optional().describe('With the ed25519 signature.'),
    ...pauseReply,
    backlog: z.int().describe('Events not yet finished. Counting stops at 100,000.'),
    blocked_by: z.string().nullable().describe('The retrying or held delivery that holds up an ordered queue.'),
    next_attempt_at: time.nullable().describe('When the earliest unfinished delivery is due.'),
    failing_since: time.nullable(),
    created_at: time,
  })
  .meta({ id: 'Endpoint' });

export const presentEndpoint = ({
  endpoint,
  backlog,
  secret,
}: Described & { secret?: string }): z.output<typeof endpointReply> => ({
  id: endpoint._id,
  account_id: endpoint.accountId,
  kind: endpoint.kind,
  url: endpoint.url,
  description: endpoint.description,
  ...presentSubscription(endpoint),
  enabled: endpoint.enabled,
  ordered: endpoint.ordered,
  max_in_flight: endpoint.max_in_flight,
  format: endpoint.format,
  max_batch_events: endpoint.max_batch_events,
  signature: endpoint.signature,
  timeout_seconds: endpoint.timeout_seconds,
  retry_schedule: endpoint.retry_schedule,
  on_exhausted: endpoint.on_exhausted,
  rate_limit: endpoint.rate_limit,
  headers: Object.fromEntries(endpoint.headerNames.map((name) => [name, null])),
  workflow_per: endpoint.workflow_per,
  secret,
  secret_last4: endpoint.secretLast4,
  public_key: endpoint.publicKey ?? undefined,
  ...presentPause(endpoint.pausedReason),
  backlog: backlog.events,
  blocked_by: backlog.blockedBy,
  next_attempt_at: backlog.nextAttemptAt,
  failing_since: endpoint.failingSince,
  created_at: endpoint.createdAt,
});
