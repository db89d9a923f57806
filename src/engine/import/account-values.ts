/** An account as the values that imports compare, and back. */
import { z } from 'zod';
import { type Account, type AccountFields, accountUid, limits, NO_LIMITS } from '../../model/account.ts';
import { accountDefaults, isFromSvix } from '../../model/endpoint-defaults.ts';
import { fieldOf, flattened, type Values } from '../../model/import/merge.ts';
import { notifyEmails } from '../../model/mail.ts';
import { metadata } from '../../model/metadata.ts';
import { orderingKeyTag } from '../../model/ordering-key.ts';
import { words } from '../../model/text.ts';
import { checkEach, readBy, withMetadataAsText } from './checked-values.ts';

const NESTED = ['limits', 'endpoint_defaults'];

const SHAPE = flattened(
  {
    uid: accountUid.nullable(),
    name: words(256),
    metadata,
    notify_emails: notifyEmails,
    from_svix: z.boolean(),
    ordering_key_tag: orderingKeyTag.nullable(),
    limits: limits.shape,
    endpoint_defaults: accountDefaults.shape,
  },
  NESTED,
) as Record<string, z.ZodType>;

/** As an export gives them. */
export function fieldsOfAccount(account: Account): Values {
  const { metadata: text, ...defaults } = account.endpointDefaults ?? {};
  return {
    uid: account.uid ?? null,
    name: account.name,
    metadata: JSON.parse(account.metadata ?? '{}'),
    notify_emails: account.notifyEmails ?? [],
    from_svix: isFromSvix(account),
    ordering_key_tag: account.orderingKeyTag ?? null,
    limits: { ...NO_LIMITS, ...account.limits },
    endpoint_defaults: { ...defaults, ...(text !== undefined && { metadata: JSON.parse(text) }) },
  };
}

export const valuesOfAccount = (account: Account) => flattened(fieldsOfAccount(account), NESTED);

export const checkAccount = (fields: Values) =>
  checkEach(flattened(fields, NESTED), (name, value) => readBy(SHAPE, name, value));

/** The named values, as the control layer takes them. */
export function accountFieldsOf(values: Values, names: string[]): AccountFields {
  const parts = (field: string, among: string[]) =>
    Object.fromEntries(
      among.filter((name) => fieldOf(name) === field).map((name) => [name.slice(field.length + 1), values[name]]),
    );
  const all = {
    uid: () => ({ uid: values.uid }),
    name: () => ({ name: values.name }),
    metadata: () => withMetadataAsText({ metadata: values.metadata }),
    notify_emails: () => ({ notifyEmails: values.notify_emails }),
    from_svix: () => ({ fromSvix: values.from_svix }),
    ordering_key_tag: () => ({ orderingKeyTag: values.ordering_key_tag }),
    limits: () => ({ limits: parts('limits', names) }),
    endpoint_defaults: () => ({
      endpointDefaults: withMetadataAsText(parts('endpoint_defaults', Object.keys(values))),
    }),
  };
  return Object.assign({}, ...names.map((name) => all[fieldOf(name) as keyof typeof all]()));
}
