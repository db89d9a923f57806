export { delivery } from './delivery.ts';
export { endpoint } from './endpoint.ts';
export { mail } from './mail.ts';
export { operation } from './operation.ts';
