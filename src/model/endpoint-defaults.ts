/** What a new endpoint has unless it is given: the installation's defaults, with its account's over them. */
import type { z } from 'zod';
import { type Account, OPERATOR_ACCOUNT } from './account.ts';
import { type EndpointDefaults, endpointDefaults } from './endpoint-settings.ts';
import { storedJson } from './raw-json.ts';

/** They are stored and shown in the clear, so they hold no headers. A nested filter would lose its large integers. */
export const accountDefaults = endpointDefaults.omit({ headers: true, filter: true });
type AccountDefaults = z.output<typeof accountDefaults>;

type Owner = Pick<Account, 'id' | 'fromSvix' | 'endpointDefaults'>;

/** Receivers rely on these, so the installation's defaults do not change them. */
export const SVIX_REQUESTS = { format: 'raw', signature: 'svix' } as const;

export const SVIX_SENDING: AccountDefaults = {
  ordered: false,
  timeout_seconds: 15,
  retry_schedule: [5, 300, 1800, 7200, 18_000, 36_000, 36_000],
  on_exhausted: 'continue',
  abandon_after_days: 5,
  workflow_per: 'failure',
};

/** Svix's API and the import give every account an id of this form, and always have. */
const SVIX_ID = /^app_[0-9A-Za-z]{27}$/;

export const isFromSvix = ({ id, fromSvix }: Owner) => fromSvix ?? SVIX_ID.test(id);

/** What the account lays over the installation's defaults. */
export function ownDefaultsOf(account: Owner, installation: EndpointDefaults): AccountDefaults {
  if (!isFromSvix(account)) return account.endpointDefaults ?? {};
  const sending = Object.entries(SVIX_SENDING).filter(([name]) => !(name in installation));
  return { ...Object.fromEntries(sending), ...SVIX_REQUESTS, ...account.endpointDefaults };
}

export const defaultsFor = (account: Owner, installation: EndpointDefaults): EndpointDefaults => ({
  // The installation's are for customers. With a raw format among them, notices would arrive without their type.
  ...(account.id !== OPERATOR_ACCOUNT && installation),
  ...ownDefaultsOf(account, installation),
});

export const presentDefaults = ({ metadata, ...defaults }: AccountDefaults = {}) => ({
  ...defaults,
  ...(metadata !== undefined && { metadata: storedJson(metadata) }),
});
