import { signatureHeaders, signaturesOf } from '../../src/wire/sign.ts';

/** The headers that carry a request's signature, made as the sender makes them. */
export const sign = (form, request) => signatureHeaders(form, request, signaturesOf(form, request));
