import type { ApiKey } from '../model/account.ts';
import type { Capability } from '../model/capability.ts';

const ofSvix = (...operations: string[]) => operations.map((operation) => `svix.endpoint.${operation}`);

/** The routes that each capability opens, by name. One that is not named here takes the role `manage`. */
export const ROUTES_BY_CAPABILITY: Record<Capability, string[]> = {
  read_secrets: ['getEndpointSecret', ...ofSvix('getSecret')],
  rotate_secrets: ['rotateEndpoint', ...ofSvix('rotateSecret')],
  edit_endpoints: [
    ...['createEndpoint', 'changeEndpoint', 'deleteEndpoint', 'pauseEndpoint', 'resumeEndpoint'],
    ...ofSvix('create', 'put', 'patch', 'delete', 'getHeaders', 'putHeaders', 'patchHeaders'),
  ],
  // Which fields a change may name is decided in locked-fields.ts.
  edit_transformations: ['tryTransformation', 'changeEndpoint', ...ofSvix('patchTransformation')],
  send: [
    ...['testEndpoint', 'retryEndpoint', 'replayEndpoint', 'retryDelivery', 'replayDelivery', 'svix.attempt.resend'],
    ...ofSvix('sendExample', 'recover', 'replay'),
  ],
};

export const isOpenedBy = (key: ApiKey | undefined, route: string) =>
  Boolean(key?.capabilities?.some((capability) => ROUTES_BY_CAPABILITY[capability].includes(route)));
